"""Sort the checks' diagnostics into those to repair and those that are left to the user."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from maestro.core.documents import Json
from maestro.core.text import clip, one_line

_MOST_REPAIRED = 40
_MOST_ANALYSED = 10
_MESSAGE_CHARS = 1200
_HEADLINE_CHARS = 240


def repairable(record: Json, left: Collection[str]) -> list[Json]:
    """What the agent may take on, without what it has already `left`."""
    changed = {entry["file"] for entry in record["changed_files"]}
    found = [
        error
        for error in _new(record)
        if error["kind"] and not error["proposed_only"] and identity(error) not in left
        # A change can break the build anywhere, but warnings elsewhere are not its doing.
        if _fails_a_step(error) or error["file"] in changed
    ]
    return [_shortened(error) for error in found[:_MOST_REPAIRED]]


def unresolved(record: Json) -> list[Json]:
    """The new errors that make a step fail, each cause once."""
    failing = filter(_fails_a_step, _new(record))
    distinct = {(error["file"], error["line"], error["message"]): error for error in failing}
    return [_shortened(error) for error in list(distinct.values())[:_MOST_ANALYSED]]


def proposals(record: Json) -> set[str]:
    """The kinds among the new errors whose fix is only ever proposed."""
    return {error["kind"] for error in _new(record) if error["proposed_only"]}


def has_tool_fixes(record: Json) -> bool:
    """Whether `verify --fix` would mend something."""
    changed = {entry["file"] for entry in record["changed_files"]}
    return any(error["fixable"] and error["file"] in changed for error in _new(record))


def any_gone(before: Json, after: Json, given: Sequence[Json]) -> bool:
    """Whether one of the errors that the agent was `given` occurs less often than it did."""
    then, now = (Counter(map(identity, record["diagnostics"])) for record in (before, after))
    return any(now[name] < then[name] for name in map(identity, given))


def numbered(errors: Sequence[Json]) -> dict[str, Json]:
    """The errors by the ids that a prompt and its answer use."""
    return {f"E{number}": error for number, error in enumerate(errors, 1)}


def identity(error: Json) -> str:
    """What stays the same while lines move. A test that fails in a new way is a new error."""
    return headline({**error, "line": None})


def headline(error: Json) -> str:
    place = ":".join(str(part) for part in (error["file"], error["line"]) if part)
    message = clip(one_line(error["message"].partition("\n")[0]), _HEADLINE_CHARS)
    return " ".join(filter(None, (place, error["test"] or error["code"], message)))


def _new(record: Json) -> list[Json]:
    checked = (error for error in record["diagnostics"] if error["step"])
    return [error for error in checked if not (error["known"] or error["accepted"])]


def _fails_a_step(error: Json) -> bool:
    return bool(error["step"] != "lint" and error["severity"] == "error")


def _shortened(error: Json) -> Json:
    return {**error, "message": clip(error["message"], _MESSAGE_CHARS)}
