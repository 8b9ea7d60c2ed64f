"""`prompt build` and `session split-prompts`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from maestro.blocks import dispatch, folders, metrics, prompts, splitting
from maestro.cli.output import Output, prints
from maestro.core import config, files, limits
from maestro.core import schema as s
from maestro.core.documents import dump_json
from maestro.core.errors import InvalidDocumentError, MstError, warn
from maestro.core.project import Project

_BUILT = s.either(
    s.record(
        optional={
            "path": s.text("The combined file, when it was written."),
            "errors": s.array(s.record({"path": s.text(), "reason": s.text()}), "With exit 2."),
        }
    ),
    s.array(s.record({"role": s.text(), "filename": s.text(), "prompt": s.text()})),
)


@click.group()
def prompt() -> None:
    """Build prompts for several agents from one dispatch file."""


@prompt.command()
@click.option("--input", "source", metavar="FILE", required=True, help="An mst.dispatch file.")
@click.option("--out-dir", type=click.Path(), required=True, help="Where to write the prompts.")
@click.option("--sid", metavar="ID", help="The run. A DBG id adds the format of a finding.")
@click.option("--dry-run", is_flag=True, help="Print the prompts as JSON; do not write them.")
@click.option("--metrics-file", type=click.Path(path_type=Path), help="Log the call here.")
@click.option("--no-metrics", is_flag=True, help="Do not log the call.")
@click.option("--tag", "tags", multiple=True, help="A label for the log. Repeatable.")
@prints(_BUILT)
def build(
    source: str,
    out_dir: str,
    sid: str | None,
    dry_run: bool,
    metrics_file: Path | None,
    no_metrics: bool,
    tags: tuple[str, ...],
) -> Output:
    """Write combined-prompts.txt, with one prompt for each task.

    Exit 2 lists every error as JSON; 3: a file that it names is missing; 1: other file trouble.
    """
    project = Project.find()
    settings = config.load(project)
    if no_metrics or (dry_run and not metrics_file):
        log = metrics.Log(project, None, sid, tags)
    elif metrics_file:
        log_owner, log_folder = folders.chosen(project, metrics_file.parent)
        log = metrics.Log(log_owner, log_folder / metrics_file.name, sid, tags)
    else:
        log = metrics.Log(
            project, project.root / settings["prompt_builder.metrics_path"], sid, tags
        )

    with _as_file_trouble():
        text = files.read_argument(source, limits.BRIEF_BYTES)
    try:
        built = prompts.build(project, settings, dispatch.parse(text, files.describe(source)), sid)
    except InvalidDocumentError as error:
        log.failure(error)
        errors = {"errors": [problem._asdict() for problem in error.problems]}
        return Output(errors, dump_json(errors), error.exit_code)
    except prompts.ReferencedFileError as error:
        log.failure(error)
        raise
    combined = splitting.combine(splitting.Part(one["filename"], one["prompt"]) for one in built)
    log.success(combined)
    if dry_run:
        return Output(built, dump_json(built))
    owner, folder = folders.chosen(project, out_dir)
    with _as_file_trouble():
        owner.write(path := folder / splitting.COMBINED_FILE, combined)
    return Output({"path": project.relative(path)}, str(Path(out_dir, path.name)))


@click.group()
def session() -> None:
    """Split combined prompts into a file for each agent."""


@session.command("split-prompts")
@click.option("--dir", "name", type=click.Path(), required=True, help="Holds the combined file.")
@prints(s.record({"paths": s.array(s.text())}))
def split_prompts(name: str) -> Output:
    """Split combined-prompts.txt at its ===SPLIT: NAME=== lines, and print each path."""
    project = Project.find()
    owner, folder = folders.chosen(project, name)
    source = Path(name, splitting.COMBINED_FILE)
    with _as_file_trouble():
        text = files.read_text(source, limits.PROMPT_BYTES)
    if not (parts := splitting.split(text, str(source))):
        warn(f"{source} has no line like ===SPLIT: NAME===")
    with _as_file_trouble():
        for part in parts:
            owner.writable(folder / part.name)  # refuse before the first one is overwritten
        for part in parts:
            owner.write(folder / part.name, part.text)
    return Output(
        {"paths": [project.relative(folder / part.name) for part in parts]},
        "\n".join(str(Path(name, part.name)) for part in parts),
    )


@contextmanager
def _as_file_trouble() -> Iterator[None]:
    """Exit 1, not 2, when a file cannot be read or written: skills tell the two apart."""
    try:
        yield
    except MstError as error:
        error.exit_code = 1
        raise
