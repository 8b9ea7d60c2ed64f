"""The bodies of private keys, also cut short, behind log prefixes or inside JSON."""

from __future__ import annotations

import re
from collections.abc import Iterator

from maestro.solutions.scrub.rule import Finding

_MARKER = r"-{4,5} ?(BEGIN|END) [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}"
_BODY = r"[A-Za-z0-9+/]{20}"
_LINE_BREAK = r"(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)"
_BODY_LINE = rf"{_LINE_BREAK}{{1,2}}[^\n]{{0,80}}?(?P<it>[A-Za-z0-9+/=]{{20,}})"
_LAST_LINE = rf"{_LINE_BREAK}[ \t]*(?P<it>[A-Za-z0-9+/=]+)(?![^\r\n\\\"'])"


def find(text: str, lowered: str) -> Iterator[Finding]:
    """What lies between each BEGIN and its END; without an END, the lines of base64 that follow."""
    if "private key" not in lowered:
        return
    markers = list(re.finditer(_MARKER, text))
    for marker, following in zip(markers, [*markers[1:], None], strict=False):
        if marker[1] != "BEGIN":
            continue
        limit = following.start() if following else len(text)
        inside = text[marker.end() : limit]
        if following and following[1] == "END" and re.search(_BODY, inside):
            yield _whole(inside, marker.end())
        else:
            yield from _lines(inside, marker.end())


def _whole(inside: str, offset: int) -> Finding:
    opening = re.match(rf"(?:{_LINE_BREAK}|[ \t])*", inside)
    closing = re.search(rf"{_LINE_BREAK}[ \t]*\Z", inside[-20:])
    start = opening.end() if opening else 0
    end = len(inside) - (len(closing[0]) if closing else 0)
    return Finding(offset + start, offset + end, "private-key")


def _lines(inside: str, offset: int) -> Iterator[Finding]:
    line = re.match(r" ?(?P<it>[A-Za-z0-9+/=]{20,})", inside) or re.match(_BODY_LINE, inside)
    if line is None:
        return
    start = line.start("it")
    while line:
        end = line.end()
        line = re.compile(_BODY_LINE).match(inside, end)
    if last := re.compile(_LAST_LINE).match(inside, end):
        end = last.end()
    yield Finding(offset + start, offset + end, "private-key")
