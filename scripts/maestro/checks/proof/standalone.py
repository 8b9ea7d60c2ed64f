"""A reproduction that belongs to no request (`REP-001`), for a debug run to start from."""

from __future__ import annotations

from pathlib import Path

from maestro.checks.proof import reproduction
from maestro.core import checkout, ids
from maestro.core import schema as s
from maestro.core.documents import Json
from maestro.core.errors import MstError
from maestro.core.project import Project
from maestro.core.records import Format
from maestro.core.text import clip

KIND = "rep"

FORMAT = Format(
    "repro.json",
    s.record(
        {
            "id": s.text(),
            "checkout": s.string("The mark of the checkout that made it."),
            **reproduction.SCHEMA["properties"],
        }
    ),
)


def store(project: Project, recorded: Json) -> str:
    """Keep a reproduction, and return its id."""
    name = ids.allocate(project, KIND)
    document = {"id": name, "checkout": checkout.token(project), **recorded}
    FORMAT.write(project, _path(project, name), document)
    return name


def account(project: Project, name: str) -> str:
    """One of our own records in plain text: the command, its failure rate and its output."""
    parsed = ids.parse(name)
    if parsed is None or parsed[0] != KIND:
        raise MstError(f"`{clip(name, 40)}` is not the id of a reproduction, such as REP-001")
    path = _path(project, ids.spell(*parsed))
    if not path.exists():
        raise MstError(f"there is no reproduction {ids.spell(*parsed)}; `repro` records one")
    recorded = FORMAT.read(path)
    checkout.require_ours(project, path, recorded["checkout"])
    return describe(recorded)


def describe(recorded: Json) -> str:
    code = recorded["exit_code"]
    ending = "did not end in time" if code is None else f"exited with {code}"
    return (
        f"$ {reproduction.command_of(recorded)}\n"
        f"{recorded['failures']} of {recorded['runs']} failed. The first such run {ending}:\n\n"
        f"{recorded['output']}"
    )


def _path(project: Project, name: str) -> Path:
    return ids.folder(project, KIND) / name / FORMAT.name
