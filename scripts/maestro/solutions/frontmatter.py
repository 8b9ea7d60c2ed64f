"""Frontmatter, read as people type it and written as strict YAML.

Each field is read by itself, so one that YAML rejects (`title: a: b`) spoils no other.
"""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Mapping
from typing import NamedTuple

from maestro.core.documents import parse_yaml
from maestro.core.errors import MstError
from maestro.core.text import one_line

_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_FIELD = re.compile(
    r"^[\"']?(\w[\w -]{0,60})[\"']?[ \t]?:(.*(?:\n(?:[ \t-].*|(?=\n[ \t])))*)", re.MULTILINE
)
_SAFE_UNQUOTED = re.compile(r"[A-Za-z][\w ,.()/'-]*|\d{4}-\d\d-\d\d")
_SIMPLY_QUOTED = re.compile(r' *("(?:[^"\\\x00-\x1f]|\\["\\])*") *')
_YAML_WORDS = frozenset(("true", "false", "yes", "no", "on", "off", "null", "y", "n"))


class UnreadableError(MstError):
    """A file that cannot be taken for a solution."""


class Document(NamedTuple):
    """A file's fields, by snake_case name, and the rest of it. A list has one item on each line."""

    fields: dict[str, str]
    body: str


def parse(text: str) -> Document:
    """Split a file into its frontmatter and its body."""
    start, end, body_start = _bounds(text)
    block = textwrap.dedent(text[start:end])
    fields = {_name(field[1]): _value(field[2]) for field in _FIELD.finditer(block)}
    return Document(fields, text[body_start:])


def dump(fields: Mapping[str, str], *, as_blocks: bool = False) -> str:
    """One-line values as frontmatter. `as_blocks` avoids quotes and escapes altogether."""
    lines = "".join(f"{name}: {_scalar(value, as_blocks)}\n" for name, value in fields.items())
    return f"---\n{lines}---\n"


def with_field(text: str, name: str, value: str) -> str:
    """A file's text with one field set, and nothing else changed."""
    start, end, _ = _bounds(text)
    line = f"{name}: {_scalar(value, as_blocks=False)}"
    block = text[start:end]
    if any(_name(field[1]) == name for field in _FIELD.finditer(block)):
        block = _FIELD.sub(lambda field: line if _name(field[1]) == name else field[0], block)
    else:
        block += f"{line}\n"
    return text[:start] + block + text[end:]


def _bounds(text: str) -> tuple[int, int, int]:
    if not (opening := _OPENING.match(text)):
        raise UnreadableError("it does not start with frontmatter (a `---` line)")
    if not (closing := _CLOSING.search(text, opening.end())):
        raise UnreadableError("its frontmatter has no closing `---` line")
    return opening.end(), closing.start(), closing.end()


def _name(key: str) -> str:
    return re.sub(r"[ -]+|(?<=[a-z])(?=[A-Z])", "_", key.strip()).lower()


def _value(source: str) -> str:
    if simple := _SIMPLY_QUOTED.fullmatch(source):
        return str(json.loads(simple[1])).strip()  # many times quicker than YAML
    if source.lstrip().startswith(('"', "'", "[", ">", "|", "- ")):
        try:
            value = parse_yaml(f"value: {source}\n", "frontmatter")["value"]
        except MstError:
            value = None
        if isinstance(value, str):
            return value.strip()
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            return "\n".join(value)
    if source.lstrip().startswith("- "):
        return "\n".join(line.strip().removeprefix("- ") for line in source.strip().split("\n"))
    return one_line(source)


def _scalar(value: str, as_blocks: bool) -> str:
    value = one_line("".join(char if char.isprintable() else " " for char in value))
    if _SAFE_UNQUOTED.fullmatch(value) and value.lower() not in _YAML_WORDS:
        return value
    return f">-\n  {value}" if as_blocks else json.dumps(value, ensure_ascii=False)
