"""Take out of a message whatever changes from one occurrence to the next."""

from __future__ import annotations

import re

from maestro.core.text import one_line
from maestro.solutions.signature import paths
from maestro.solutions.signature.prefixes import TIMESTAMP
from maestro.solutions.signature.ranks import EXCEPTION

_FILE = r"(?:(?:[A-Za-z]:|<USER_HOME>|/)[^:(]{0,200}|[^\s:(]{1,200})"

# In front of the message: where it was raised, and who passed it on.
_OPENINGS = (
    r"(?:FAILED|ERROR) \S+\.py\S*.*? - ",
    r"Exception in thread \".*?\" |Caused by: |Uncaught (?:\(in promise\) )?|Unhandled [Ee]xception[.:] |---> ",
    r"thread '.*?'(?: \(\d+\))? panicked at ",
    rf"(?:e: )?(?:file://)?{_FILE}(?:(?::\d+){{1,2}}(?::in [`'].*?')?(?::| -)|\(\d+(?:,\d+)*\) ?:|:\[\d+,\d+\]|:\d+:\d+|:\(\.\w[^)]*\):) +(?<!: \d)",
    r"(?:\S*/)?ld(?:\.\w+)?: |\d+:\d+ +(?:error +)?|\d+\) |[>!×✖✘⨯●] +",
    r"\S+: (?:line |줄 )?\d+: |(?:\S*/|-)?(?:ba|z|da)?sh(?::\d+)?: ",
    r"(?:PHP )?(?i:(?:fatal |parse )?error|fatal)(?:: +| +(?=[A-Z]+\d+:))|AssertionError: (?=assert )",
    rf"[\w ]{{1,60}}: (?=(?!Error){EXCEPTION}: )",
)

# Each pattern in turn, with what takes its place.
_PLACES = (
    (r"[‘’]", "'"),
    (r"[“”]", '"'),
    (
        r" \[[^\]]{1,300}\.\w\wproj[^\]]*\]$| -> \[Help \d\]| \[recovered\]| \(os error \d+\)(?= at)",
        "",
    ),
    (
        r" (?:in|at) \S+(?: on line | line |:)\d+(?::\d+)?(?:, <\w*> line \d+)?\.?$| imported from \S+",
        "",
    ),
    (r" \(\S+, line \d+\)| \(@INC [^)]*\)| \(from versions: [^)]*\)", ""),
    (r"(\[(?:remote )?rejected\]) +\S+ +-> \S+", r"\1"),
    (r"(\.[A-Za-z]\w{0,5})(?::\d+){1,2}(?![\w.])", r"\1"),
    (TIMESTAMP + r"|\b\d{4}-\d\d-\d\d(?:T[\d_.-]+Z?)?", "<time>"),
    (r"(?i)(?<![0-9a-f])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", "<id>"),
    (
        r"(?<![\w.])(?<!ersion )(?<!==)(?:\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|localhost\b)|<HOSTNAME>|\[::1?\]|(?<![\w:])::1?(?=:\d)",
        "<host>",
    ),
    (r"<host>(?::\d+|(?<=>)(?=:):<n>)", "<host>"),
    (r"(?<=[a-z\]])(?<!error)(?<!code):\d{4,5}\b|(?<= ):\d{2,5}\b", ""),
)

_IDS = (
    # Windows status codes look like addresses, and name the error.
    (r"\b0x(?![8cC]0[0-9a-fA-F]{6}\b)[0-9a-fA-F]{5,}\b", "<addr>"),
    (r"(?<=\w)@[0-9a-f]{5,8}\b", "@<id>"),
    (
        r"(?<=-)[0-9a-z]{8,10}-(?=[a-z]*\d|[^aeiou\W]{5})[0-9a-z]{5}\b|(?<=-)[0-9bcdf-z]{9,10}-[^aeiou\W]{5}\b",
        "<id>",
    ),  # pods
    (r"(?<![A-Za-z0-9])(?=[0-9a-f]*[a-f])(?=[a-f]*\d)[0-9a-f]{7,}(?![A-Za-z0-9])", "<id>"),
    (
        r"(?i)((?:request|trace|correlation|session|transaction)[ _-]?id\W{1,4})[\w+/=-]{6,}",
        r"\1<id>",
    ),
    (r"(?<![A-Za-z0-9])(?=(?:[A-Za-z]*\d+[A-Za-z]){2})[A-Za-z0-9]{12,}", "<id>"),
    (r"(Key \([^)]*\)=)\([^)]*\)", r"\1(<id>)"),
    (r"(Duplicate entry )'[^']*'", r"\1'<id>'"),
    (r"(dup key: )\{.*\}", r"\1<id>"),
)

_COUNTED = (
    "line|lines|column|col|char|character|position|pos|offset|byte|row|index|len|length|size|capacity"
    "|id|pid|tid|process|port|thread|goroutine|worker|job|attempt|retry|transaction|order|user|record"
    "|request|session|connection|item|node|task|stage|partition|fd|revision"
)
_UNITS = r"[nµum]?s|secs?|seconds?|milliseconds?|millis|minutes?|min|[mh]|[KMGTkmg]i?[Bb]|[KMG]i|bytes?|times|attempts|retries|%|초|번째|행|줄"

_NUMBERS = (
    (
        rf"(?i)((?<![a-z])(?:{_COUNTED}|range|bounds)(?: is| was| of)?['\"]?[ :=#(\[-]{{1,3}}'?)\d+(?:[:.]\d+)*\b",
        r"\1<n>",
    ),
    (rf"(?<![\w.])\d+(?:\.\d+)?(?:[hm]\d+(?:\.\d+)?){{0,2}} ?(?:{_UNITS})(?![A-Za-z0-9])", "<n>"),
    (r"(?<=#)\d+|(?<=\w\[)\d+(?=\]:)|(?<=<n>/)\d+|(?<=<n> of )\d+|(?<=<host>', )\d+", "<n>"),
)

# Said just before a long number, these make it a code or a version, and not an id.
_CODE = r"(?i)(?:err(?:or|no)?|code|status|state|exit|signal|version|msg|hresult|assert|[=!]=|expected|got|received|actual|오류)\W{0,4}$|(?-i:\b(?:ORA|PLS|TNS|CVE|SP2)-|Error: \(|\]: [\w ]+: )$"


def remove(message: str) -> str:
    """The part of a message that is the same each time."""
    message = one_line(re.sub(r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]", "", message))
    message = re.sub(f"^(?:{'|'.join(_OPENINGS)}){{1,6}}(?=.)", "", message)
    for pattern, replacement in _PLACES:
        message = re.sub(pattern, replacement, message)
    message = paths.shorten(message)
    for pattern, replacement in (*_IDS, *_NUMBERS):
        message = re.sub(pattern, replacement, message)
    message = re.sub(
        r"(?<![A-Za-z0-9.])\d{4,}(?:\.\d+)?(?![A-Za-z0-9]|\.\d)", _long_number, message
    )
    return one_line(message).rstrip(" .:{") or message


def _long_number(match: re.Match[str]) -> str:
    lead = match.string[max(match.start() - 60, 0) : match.start()]
    return match[0] if re.search(_CODE, lead) or not lead else "<n>"
