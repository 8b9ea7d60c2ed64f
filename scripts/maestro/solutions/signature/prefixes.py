"""Take off what CI systems, containers and loggers put in front of a tool's own line."""

from __future__ import annotations

import json
import re
from typing import NamedTuple

from maestro.core.text import strip_ansi

LINE_LENGTH = 2000
"""The part of a line that is read."""

_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: ?[AP]M)?(?: ?Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|[A-Z]{1,2}[SD]?T)\b)?"
TIMESTAMP = (
    rf"(?:\d{{4}}[-/.]\d\d[-/.]\d\d[T _]|\d\d?[-/]\w{{2,3}}[-/]\d{{4}}[ :,]{{1,2}}"
    rf"|(?:[A-Z][a-z]{{2}},? )?[A-Z][a-z]{{2}} [ \d]?\d,? (?:\d{{4}} )?)?{_CLOCK}"
)
_LEVEL = "TRACE|DEBUG|INFO|NOTICE|LOG|WARN|WARNING|ERROR|ERR|SEVERE|FATAL|CRITICAL"

# Wrappers that carry a program's output. What follows keeps its own indentation.
_CARRIERS = (
    rf"[^\t]{{1,80}}\t[^\t]{{1,80}}\t(?=\d{{4}}-)",  # gh run view --log
    rf"{TIMESTAMP} \S+ [\w./@-]+(?:\[\d+\]:|(?<=kernel):) ?",  # syslog
    rf"{TIMESTAMP}(?: std(?:out|err) [FP]| \d\d[OE]\+?| (?:app|heroku)\[[\w.]+\]:)?:?(?: |$)",  # CI, CRI, Heroku
    rf"\[{TIMESTAMP}(?: \d{{4}})?\]:? ?",
    r"(?!\d+ )[\w.<>-]{2,80} {1,40}\|(?: |$)",  # Compose, foreman
    r"\d+\|[\w -]{1,30}\| ?",  # pm2
    r"#\d+ \d+\.\d+(?: |$)|#\d+ (?=ERROR)|\d+\.\d{3} ",  # BuildKit
    r"\[(?:pod/[^\]]+|\d{1,2}| *\d+\.\d+)\] ",  # kubectl --prefix, concurrently, dmesg
    r"[@\w/-]+:(?:build|test|lint|dev|start|typecheck): ",  # Turborepo
    r"remote: |Step #\d+(?: - \"[^\"]*\")?: |\d+>(?=\S)| ?[│╷╵](?: |$)",  # git, Cloud Build, MSBuild, Terraform
)

# What a logger says about a message: its level, and then who logged it.
_LEVELS = (
    rf"(?:\[[^\]]{{1,60}}\] )?(?:- [\w.]+ - )?(?P<a>{_LEVEL}) +\d+ --- (?:\[[^\]]*\] )+\S+ +: ",  # Spring
    rf"(?:- )?(?:[\w.]+ - )?(?P<b>{_LEVEL}) - ",
    rf"(?P<c>{_LEVEL}):[\w.]+:(?!\d)",  # Python's default
    rf"[A-Z], \[[^\]]+\] +(?P<d>{_LEVEL}) -- [\w]*: (?:\[[\w-]+\] )?",  # Ruby
    r"(?P<e>[IWEF])\d{4} [\d:.]+ +\d+ \S+\] ",  # klog
    rf"(?:\[[^\]]{{1,60}}\] )*(?:\[(?P<f>(?i:{_LEVEL}|emerg|crit)) *\]:?|(?:\w+\.(?=\w+:))?(?P<g>{_LEVEL})(?! ?\d+ \(|: )\b:?)(?: +|$)"
    r"(?:\d+#\d+: (?:\*\d+ )?|\[(?!Errno)[^\]]{1,60}\]:? +|[\w.$]+ +- )*",
    r"##\[(?P<h>error|warning)\]|::(?P<i>error)[^:]*::",  # GitHub Actions
    r"npm (?P<j>ERR!|error|warn|WARN)(?: |$)",
    r"(?P<k>E)(?: {2,}|$)",  # pytest
)
_CARRIER = f"(?:{'|'.join(_CARRIERS)})*"
_LOGGED = "|".join(f"(?:{level})" for level in _LEVELS)


class Line(NamedTuple):
    """A line as the tool wrote it."""

    text: str
    indent: int
    level: str
    """`error` or `quiet` where a logger said so; else empty."""


def lines(output: str) -> list[Line]:
    """Every line that holds something, without colour and prefixes."""
    carrier, logged = re.compile(_CARRIER), re.compile(_LOGGED)
    found = []
    for raw in strip_ansi(output).replace("\ufeff", "").splitlines():
        for part in _unpacked(carrier.sub("", raw[: 10 * LINE_LENGTH], count=1)):
            text, level = part[:LINE_LENGTH].strip(), ""
            indent = len(part) - len(part.lstrip())
            for _ in range(3):
                if not (match := logged.match(text)):
                    break
                said = match[match.lastgroup or 0].lower()
                level = "error" if said[0] in "efsc" else "quiet"
                text, indent = text[match.end() :].strip(), 0
            if text:
                found.append(Line(text, indent, level))
    return found


def _unpacked(line: str) -> list[str]:
    """The lines inside a structured log record, or else the line itself."""
    record = _record(line)
    keys = ("log", "msg", "message", "error", "err", "exception", "exc_info", "stack")
    values = [record.get(key) for key in keys]
    values = [value.get("message") if isinstance(value, dict) else value for value in values]
    if not (texts := [value for value in values if isinstance(value, str) and value.strip()]):
        return [line]
    level = str(record.get("level") or record.get("severity") or "").upper()
    if level in ("TRACE", "DEBUG", "INFO", "WARN", "WARNING"):
        return [f"[{level}] {texts[0]}"]
    # The error itself comes last among the keys, and should win a tie.
    return [
        part
        for text in reversed(texts)
        for part in (f"[ERROR] {text}" if level else text).splitlines()
    ]


def _record(line: str) -> dict[str, object]:
    if line.startswith('{"'):
        try:
            return dict(json.loads(line))
        except (ValueError, RecursionError):
            return {}
    if re.match(r"(?:time|ts|level)=", line):
        pairs = re.findall(r'(?<!\S)(\w+)=(?:"((?:\\.|[^"\\])*)"|(\S*))', line)
        return {key: quoted.replace('\\"', '"') or bare for key, quoted, bare in pairs}
    return {}
