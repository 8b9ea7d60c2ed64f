"""Fill the reference pages from the code: `python -m docs.generate`. A test fails on any drift."""

from __future__ import annotations

import ast
import itertools
import json
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

DOCS = Path(__file__).resolve().parent
sys.path.insert(0, str(DOCS.parent / "scripts"))

import click  # noqa: E402

from maestro.cli.main import mst  # noqa: E402
from maestro.cli.schema import leaves  # noqa: E402
from maestro.core import limits, records, settings  # noqa: E402
from maestro.core.schema import Schema, types  # noqa: E402
from maestro.core.text import format_size  # noqa: E402
from maestro.runs.templates import cell  # noqa: E402

_BLOCK = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def commands() -> Iterator[str]:
    for name, command in leaves(mst):
        context = click.Context(command, info_name=f"mst {name}", terminal_width=96)
        yield f"## {name}\n\n```text\n{command.get_help(context)}\n```\n"


def setting_rows(schema: Schema = settings.SCHEMA, prefix: str = "") -> Iterator[str]:
    if not prefix:
        yield "| Key | Default | Meaning |\n|---|---|---|"
    for key, field in schema["properties"].items():
        if "properties" in field:
            yield from setting_rows(field, f"{prefix}{key}.")
        else:
            default = f"`{json.dumps(field['default'])}`" if "default" in field else ""
            yield f"| `{prefix}{key}` | {default} | {cell(field['description'])} |"


def limit_rows() -> Iterator[str]:
    yield "| Limit | Applies to |\n|---|---|"
    body = ast.parse(Path(limits.__file__).read_text(encoding="utf-8")).body
    for assignment, note in itertools.pairwise(body):
        match assignment, note:
            case ast.Assign(targets=[ast.Name(id=name)]), ast.Expr(value=ast.Constant(value=text)):
                value = getattr(limits, name)
                shown = format_size(value) if name.endswith("_BYTES") else f"{value:,}"
                yield f"| {shown} | {cell(text)} |"


def formats() -> Iterator[str]:
    list(leaves(mst))  # loading every command defines every format
    for name, stored in sorted(records.FORMATS.items()):
        yield f"### {name}\n\n| Key | Type | Meaning |\n|---|---|---|"
        for key, field in stored.schema["properties"].items():
            values = ", ".join(f"`{json.dumps(value)}`" for value in field.get("enum", ()))
            kind = values or " or ".join(types(field))
            if key != "schema_version":
                yield f"| `{key}` | {kind} | {cell(field.get('description', ''))} |"
        yield ""


SECTIONS: dict[str, Callable[[], Iterator[str]]] = {
    "commands": commands,
    "settings": setting_rows,
    "limits": limit_rows,
    "formats": formats,
}


def filled(page: str) -> str:
    """A page with each of its generated blocks made anew."""
    return _BLOCK.sub(
        lambda block: "\n".join([block[1], *SECTIONS[block[2]](), "", block[3]]), page
    )


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        page = path.read_text(encoding="utf-8")
        if filled(page) != page:
            path.write_text(filled(page), encoding="utf-8")
