"""Which words say something, in an error and in a root cause."""

from __future__ import annotations

import re

from maestro.solutions.scrub.rule import words

_FILLER = words("""
    a an the this that these those it its is are was were be been being has have had do does did
    not no of in on at to for from by with without as and or but so if then than when while because
    since which who what where we our you your they their there can could would should will may
    into onto over after before again still only also never always too very all any some each every
    t s didn doesn wasn isn cause caused causes root due instead
""")

# What any failure may say. An error made of nothing else could have any cause.
_GENERIC = _FILLER | words("""
    error errors err exception fatal fail fails failed failing failure failures problem warning
    unknown unexpected unhandled uncaught internal occurred something went wrong oops bad invalid
    command process job task step script build compilation compile test tests suite run execution
    request response operation server make npm elifecycle completed finished returned exit exited
    code status non zero nonzero terminated aborted abort killed crashed panic stopped
    segmentation fault segfault core dumped timeout timed out found denied permission access refused
    connection assert assertion true false none null nil undefined expected actual got received
    traceback most recent call last please try later see above details log logs java lang system
    runtime value type key index syntax pointer reference object work working broken application
    start during
""")
_GENERIC_NUMBERS = words("255 500")
_COUNT = 5


def tells_apart(error: str) -> bool:
    """Whether an error holds a name, a code or a word that not every failure has."""
    error = re.sub(r"<[A-Za-z_]+>", " ", error)
    if re.search(r"""(['"`])[^\W\d][^'"`]*\1""", error):
        return True
    for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[^\W\da-zA-Z_]+", error):
        if word.isdigit():
            if len(word) > 2 and word not in _GENERIC_NUMBERS:
                return True
        elif word.lower() not in _GENERIC and not re.match(
            r"오류|에러|실패|발생|빌드|테스트", word
        ):
            return True
    return False


def of(root_cause: str) -> list[str]:
    """The first few words that say something, sorted so that their order does not matter."""
    found = re.findall(r"[^\W\d_][\w-]+", re.sub(r"<[A-Z_]+>", " ", root_cause).lower())
    telling = [word for word in found if word not in _GENERIC]
    chosen = dict.fromkeys(telling or (word for word in found if word not in _FILLER))
    return sorted(word[:30] for word in list(chosen)[:_COUNT])
