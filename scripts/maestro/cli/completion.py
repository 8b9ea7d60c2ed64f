"""`completion SHELL`."""

from __future__ import annotations

import click
from click import shell_completion

from maestro.cli.output import Output, prints
from maestro.core import schema as s

_SHELLS = {
    "bash": shell_completion.BashComplete,
    "zsh": shell_completion.ZshComplete,
    "fish": shell_completion.FishComplete,
}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS), case_sensitive=False))
@prints(s.record({"shell": s.choice(_SHELLS), "script": s.text()}))
def completion(shell: str) -> Output:
    """Print the script that completes mst's commands in a shell.

    \b
    ~/.bashrc                   eval "$(mst completion bash)"
    ~/.zshrc, after compinit    eval "$(mst completion zsh)"
    ~/.config/fish/config.fish  mst completion fish | source
    """
    root = click.get_current_context().find_root().command
    script = _SHELLS[shell](root, {}, "mst", "_MST_COMPLETE").source()
    return Output({"shell": shell, "script": script}, script)
