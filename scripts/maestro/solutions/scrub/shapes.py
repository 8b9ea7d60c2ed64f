"""What a value looks like: random, a stand-in, a word, or code."""

from __future__ import annotations

import re

from maestro.solutions.scrub.rule import words

_STAND_IN = r"""(?x)
    \W*                                     # nothing, ***, ...
  | <[A-Za-z][\w\ .:-]*>\W*                 # <REDACTED>, <your token>
  | \$\{.*\}\W* | \$\(.* | \$\{\{?\w* | \{\{.* | \#\{.*\} | <%.*   # expansions and templates
  | \$(?:[A-Z][A-Z0-9_]*|[a-z][a-z_]*|[a-z]+(?:[A-Z][a-z]+)+|\d|env:\w+)\W?
  | %\w+% | %(?:\(\w+\))?[sdvqr] | \{[\w.\[\]()'"!]*\}
  | (?i: x{3,} | \W*(?:redacted|filtered|hidden|masked|sensitive|omitted)(?:\ value)?\W*
       | your[-_\ ][a-z_\ -]+ | none | null | nil | true | false | undefined | yes | no )
"""

_CODE = r"""(?x)
    [&*!@$(\[{]{0,2} (?P<name>[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)*)
    (?P<call>!?[(\[<].*)? [?!]?[)\]}>,;:.]*
"""

NOT_A_VALUE = words("""
    str string bytes int integer number bool boolean any text varchar char object optional secretstr
    unknown void self this await new lambda function async not if yield return
    required missing invalid expired empty unset set incorrect wrong denied failed revoked error ok
    rejected changed updated unchanged provided present absent disabled enabled malformed mismatch
    unauthorized forbidden found blank on off read write include omit same-origin inherit
    value input data raw args arg result form body header headers config settings env name
""")
"""Types, keywords, verdicts and everyday variables, which follow `password:` and hold none."""


def is_stand_in(value: str) -> bool:
    """Whether this only marks the place of a value: `***`, `${TOKEN}`, `null`."""
    return re.fullmatch(_STAND_IN, value) is not None


def is_wordy(value: str) -> bool:
    """Whether this reads as words: `expired`, `get_token`, `SecretStr`, `b64encode`."""
    value = re.sub(
        r"(?i)base64|b64|sha\d+|md5|utf-?8|oauth2|u?int\d+|\bu8|[_.]v\d\b", "word", value
    )
    if re.search(r"\d", value):
        return False
    parts = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", value)
    if len(parts) > 2 and not re.search(r"[-_. ]", value) and len(value) < 3.4 * len(parts):
        return False
    return all(len(part) < 6 or _can_be_said(part) for part in parts)


def _can_be_said(word: str) -> bool:
    return len(word) <= 20 and not re.search(r"(?i)[^aeiouy]{6}", word)


def is_random(value: str, shortest: int = 16) -> bool:
    """Whether this looks generated: long, and little of it in runs that could be words."""
    if len(value) < shortest or re.search(r"\s", value):
        return False
    if re.fullmatch(r"[0-9a-fA-F-]+", value):
        return re.search(r"[a-fA-F]", value) is not None
    runs = re.findall(r"[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![A-Za-z0-9])|[-_./:]", value)
    readable = sum(len(run) for run in runs if len(run) == 1 or _has_vowels(run))
    return readable < 0.6 * len(value) and re.search(r"[A-Za-z]", value) is not None


def _has_vowels(word: str) -> bool:
    return 4 * len(re.findall(r"(?i)[aeiouy]", word)) >= len(word) and _can_be_said(word)


def is_code(value: str) -> bool:
    """Whether this is an expression: `get_token()`, `self.password`, `env["KEY"]`."""
    match = re.fullmatch(_CODE, value)
    if match is None or not is_wordy(match["name"]):
        return False
    if call := match["call"]:
        return re.search(r"[)\]>,(\[\"']\W*$|^.[\"']|^.[a-z_.]+$", call) is not None
    return re.search(r"\w(?:\??\.|::|->|_)[A-Za-z_]", match["name"]) is not None
