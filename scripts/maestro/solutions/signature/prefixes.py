"""Take off what CI systems, containers and loggers put in front of a tool's own line."""

from __future__ import annotations

import functools
import json
import re
from typing import NamedTuple

from maestro.core.text import strip_ansi

LINE_LENGTH = 2000
"""The part of a line that is read."""

ERROR, QUIET = "error", "quiet"

_CLOCK = r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: ?[AP]M\b)?"
_ZONE = r"(?:Z| ?[+-]\d\d:?\d\d| (?:UTC|GMT|[A-Z]{1,2}[SD]T|CET)\b){0,2}"
_DAY = (
    r"\d{4}[-/.]\d\d[-/.]\d\d[T _]|\d\d?[-/]\w{1,3}[-/]\d{2,4}[ :,]{1,2}"
    r"|(?:[A-Z][a-z]{2},? )?(?:[A-Z][a-z]{2} [ \d]?\d|\d\d? [A-Z][a-z]{2}),? (?:\d{4} )?"
)
TIMESTAMP = rf"(?:{_DAY})?(?<!\d){_CLOCK}{_ZONE}"
_LEVEL = "TRACE|DEBUG|INFO|NOTICE|LOG|WARN|WARNING|ERROR|ERR|SEVERE|FATAL|CRITICAL"
_TAG = r"\[(?!Errno|WinError)(?:[^\[\]]|\[[^\[\]]{0,40}\]){1,120}\]"
_CLASS = r"(?:[a-z]\w*\.)+[A-Z][\w$]*(?<!Exception)(?<!Error)"

# Wrappers that carry a program's output. What follows keeps its own indentation.
_CARRIERS = (
    r"[^\t]{1,80}\t[^\t]{1,80}\t(?=\d{4}-)",  # gh run view --log
    rf"{TIMESTAMP} (?!{_LEVEL})[\w.<>-]+ [\w./@()-]+"  # syslog
    r"(?:\[\d+\](?: \(\S+\))?:|(?<=kernel):) ?",
    rf"{_CLOCK}  |\d+:[MSCX] {TIMESTAMP} [#*.-] ",  # Jenkins, Redis
    rf"{TIMESTAMP}(?: std(?:out|err) [FP]| \d\d[OE]\+?| (?:app|heroku)\[[\w.]+\]:)?:?(?:\s|$)",
    rf"\[{TIMESTAMP}(?: \d{{4}})?\]:? ?|\[(?={TIMESTAMP}[ :]+(?:{_LEVEL}))",
    rf"(?!\d+ |{_LEVEL})[\w.<>-]{{2,80}} {{1,40}}\|(?: |$)",  # Compose, foreman
    r"\d+\|[\w -]{1,30}\| ?",  # pm2
    # Fields in front of the level, as PostgreSQL and Sidekiq write them.
    rf"(?:\[[^\]]{{0,60}}\]:? |[^\s=@]{{1,64}}[=@]\S{{1,200}} ){{1,6}}(?=(?:{_LEVEL}): )",
    r"#\d+ \d+\.\d+(?: |$)|#\d+ (?=ERROR)|\d+\.\d{3} ",  # BuildKit
    r"\[(?:pod/[^\]]+|\d+| *\d+\.\d+)\][ :]",  # kubectl --prefix, concurrently, pids, dmesg
    # A request's id or a service's name in brackets.
    r"\[(?:[0-9a-f-]{8,36}|<REDACTED>)\](?: |$)",
    r"\[(?!Errno|rejected)[a-z][\w./-]{0,60}(?<!error)(?<!warn)(?<!info)(?<!debug)\](?: |$)",
    r"[@\w/-]+:(?:build|test|lint|dev|start|typecheck): ",  # Turborepo
    r"remote: |Step #\d+(?: - \"[^\"]*\")?: |\d+>(?=\S)",  # git, Cloud Build, MSBuild
    r" ?[│╷╵](?: |$)|==\d+== ?",  # Terraform, sanitizers
    r" +\| (?=[\w.]+(?:Error|Exception): )",  # a member of a Python exception group
    rf"\d\d-\d\d {_CLOCK} +\d+ +\d+ [VDIWEF] [^:]{{1,40}}: |[EF]/\w+ ?(?:\( *\d+\))?: ",  # logcat
)

# What a logger says about a message: its level, and who logged it.
_LEVELS = (
    rf"({_LEVEL}) +\d+ --- (?:\[[^\]]*\] )+\S+ +: ",  # Spring
    rf"(?:- )?(?:[\w.]+ - )?({_LEVEL}) - ",
    rf"({_LEVEL}):[A-Za-z_][\w.]*:(?!:)",  # Python's default
    rf"\|? ?({_LEVEL}) *\| (?:\S+ [-|] )?",  # loguru
    rf"({_LEVEL})(?:/[\w-]+)?\] ",  # Serilog, Celery
    rf"[A-Z], \[[^\]]+\] +({_LEVEL}) -- \w*: (?:\[[\w-]+\] )?",  # Ruby
    r"(DEBUG|INFO|LOG|WARN): ",
    r"([IWEF])\d{4} [\d:.]+ +\d+ \S+\] ",  # klog
    r"\w+\.(ERROR|CRITICAL|WARNING|INFO): ",  # Monolog
    # Any other logger: threads and numbers, the level, then threads and the logger's name.
    rf"(?:{_TAG} +|\d[\d.:-]* +|- ){{0,4}}"
    rf"(?:\[((?i:{_LEVEL}|emerg|crit)) *\]:?|({_LEVEL})(?! ?\d+ \(|: )\b:?)"
    r"(?:\s+|$|(?<=\])(?=\[))"
    rf"(?:\d+#\d+: (?:\*\d+ )?|{_TAG}(?::? +|(?=\[))|(?:[\w.$]+(?::\d+)? +)?- +|{_CLASS} ?: +)*",
    r"##\[(error|warning)\]|::(error)[^:]*::",  # GitHub Actions
    r"npm (ERR!|error|warn|WARN)(?: |$)",
    r"(E)(?: {2,}|$)",  # pytest
)

# The keys of a structured record that hold its text, with the error itself first.
_TEXT_KEYS = ("exception", "exc_info", "stack", "error", "err", "message", "msg", "log")


class Line(NamedTuple):
    """A line as the tool wrote it."""

    text: str
    indent: int
    level: str
    """ERROR or QUIET where a logger said so; else empty."""


def lines(output: str) -> list[Line]:
    """Every line that holds something, without colour and prefixes."""
    carriers, logger = _patterns()
    found = []
    for raw in strip_ansi(output).replace("\ufeff", "").splitlines():
        carried = carriers.sub("", raw[: 10 * LINE_LENGTH], count=1)
        found += [_without_logger(part, logger) for part in _unpacked(carried)]
    return [line for line in found if line.text]


@functools.cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return re.compile(f"(?:{'|'.join(_CARRIERS)}){{0,6}}"), re.compile("|".join(_LEVELS))


def _without_logger(raw: str, logger: re.Pattern[str]) -> Line:
    line = Line(raw[:LINE_LENGTH].strip(), len(raw) - len(raw.lstrip()), "")
    for _ in range(3):
        # With the space, a prefix is also known when no message follows it.
        if not (match := logger.match(line.text + " ")):
            break
        is_error = match[match.lastindex or 0][0].upper() in "EFSC"
        line = Line(line.text[match.end() :].strip(), 0, ERROR if is_error else QUIET)
    return line


def _unpacked(line: str) -> list[str]:
    """The lines inside a structured log record, or else the line itself."""
    if not (record := _record(line)):
        return [line]
    values = [record.get(key) for key in _TEXT_KEYS]
    values = [value.get("message") if isinstance(value, dict) else value for value in values]
    texts = [value for value in values if isinstance(value, str) and value.strip()]
    level = str(record.get("level") or record.get("severity") or "").upper()
    if not texts or not (level or "log" in record or "time" in record):
        return [line]  # an API's answer, all of which may matter
    label = f"[{level}] " if re.fullmatch(_LEVEL, level) else ""
    return [part for text in texts for part in (label + text).splitlines()]


def _record(line: str) -> dict[str, object]:
    if line.startswith('{"'):
        try:
            return dict(json.loads(line))
        except (ValueError, RecursionError):
            return {}
    if line.startswith(("time=", "ts=", "level=")):
        pairs = re.findall(r'(?<!\S)(\w+)=(?:"((?:\\.|[^"\\])*)"|(\S*))', line)
        return {key: quoted.replace('\\"', '"') or bare for key, quoted, bare in pairs}
    return {}
