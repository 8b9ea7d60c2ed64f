"""Find the errors in an output, with the main one first."""

from __future__ import annotations

import re

from maestro.solutions.signature import prefixes, ranks
from maestro.solutions.signature.prefixes import Line

_LINES_READ = 20_000
"""Of a longer output, half as many from each end."""

# Lines that say too little alone, each with the lines below it that complete it.
_DETAILS = (
    (r"cannot find symbol$", r"symbol: "),
    (r"expect\(.*\)\.[\w.]+\(.*\)", r"(?:Expected|Received)[\w ]*: |[-+] +\S"),
    (r"assertion `.*` failed", r"(?:left|right): "),
    (r"^[Ee]xpected:? ", r"(?:got|Actual|but was|Received): "),
    (r"Assert\.\w+\(\) Failure", r"(?:Expected|Actual): "),
    (r"to be (?:strictly |loosely )?(?:deep-)?equal:$", r".* !== |[-+] +(?!actual)\S"),
    (r"Not equal:$", r"(?:expected|actual) *: "),
    (
        r"^Error: (?:Unsupported|Missing required|Invalid|Reference to undeclared) [a-z ]+$",
        r"(?:An? |The ).*\"",
    ),
    (r"validation errors? for \w+$", r"[\w.]+$|.*\[type="),
)
_REACH = 8


def ranked(output: str) -> list[str]:
    """The message of each error, best first. Where nothing looks like one, the likeliest line."""
    lines = prefixes.lines(_both_ends(output))
    scores = _scores(lines)
    order = sorted(range(len(lines)), key=lambda index: -scores[index])
    chosen = [index for index in order if scores[index] >= ranks.SUMMARY] or order[:1]
    return list(dict.fromkeys(_message(lines, index) for index in chosen[:1000]))


def _both_ends(output: str) -> str:
    lines = output.splitlines()
    if len(lines) <= _LINES_READ:
        return output
    return "\n".join(lines[: _LINES_READ // 2] + lines[-_LINES_READ // 2 :])


def _scores(lines: list[Line]) -> list[float]:
    """Each line's rank, corrected by the lines around it. Among equals the first one wins."""
    scores = [ranks.rank(line) for line in lines]
    last_error = None
    frame_indent = None
    for index, line in enumerate(lines):
        if line.text.startswith('File "'):
            frame_indent = line.indent
        elif frame_indent is not None and line.indent > frame_indent:
            scores[index] = ranks.NOISE
        elif frame_indent is not None:
            # Whatever ends a Python traceback is its exception.
            if re.match(r"[\w.]+(?::|$)", line.text):
                scores[index] = ranks.EXACT
            frame_indent = None
        # Python ends a chain with the exception that escaped; the JVM, with the root cause.
        chained = re.match(r"During handling of|The above exception|Caused by: \S|---> ", line.text)
        if chained and last_error is not None:
            scores[last_error] -= 0.25
            last_error = None
        if scores[index] == ranks.EXACT:
            last_error = index
    return scores


def _message(lines: list[Line], index: int) -> str:
    text = lines[index].text
    if index + 1 < len(lines) and re.search(r"panicked at .*:$", text):
        return _message_below(lines, index + 1)
    return _message_below(lines, index)


def _message_below(lines: list[Line], index: int) -> str:
    text = lines[index].text
    below = [line.text for line in lines[index + 1 : index + 1 + _REACH]]
    for opening, detail in _DETAILS:
        if re.search(opening, text[:400]):
            details = [line for line in below if re.match(detail, line)]
            return " ".join([text, *details[: 1 if "symbol" in opening else 2]])
    if below and text.endswith(":") and ranks.rank(lines[index + 1]) != ranks.NOISE:
        return f"{text} {below[0]}"
    return text
