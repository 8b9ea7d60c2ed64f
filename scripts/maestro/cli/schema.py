"""`schema`: the JSON Schema of what a command prints, or of a file that mst reads or stores."""

from __future__ import annotations

from collections.abc import Iterator

import click

from maestro.cli.main import mst
from maestro.cli.output import Output, prints, schema_of
from maestro.core import records, settings
from maestro.core import schema as s
from maestro.core.documents import dump_json
from maestro.core.errors import MstError


@click.command()
@click.argument("name", nargs=-1)
@prints(s.record(description="The schema; without a name, `names` lists those that there are."))
def schema(name: tuple[str, ...]) -> Output:
    """Print the JSON Schema of a command's --json output, or of a stored file.

    NAME is a command (`solution store`) or a file (`session.json`). Without one, list them.
    """
    known = {path: found for path, command in leaves(mst) if (found := schema_of(command))}
    # Loading every command has also defined every stored format.
    known |= {name: stored.schema for name, stored in sorted(records.FORMATS.items())}
    known["config.json"] = settings.SCHEMA
    if not name:
        return Output({"names": list(known)}, "\n".join(known))
    if (wanted := " ".join(name)) not in known:
        raise MstError(f"there is no schema named `{wanted}`; `schema` alone lists them")
    return Output(known[wanted], dump_json(known[wanted]))


def leaves(group: click.Group, prefix: str = "") -> Iterator[tuple[str, click.Command]]:
    """Every command that a user can run, with its full name."""
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from leaves(command, f"{prefix}{name} ")
        elif command and not command.hidden:
            yield prefix + name, command
