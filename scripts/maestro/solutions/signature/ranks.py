"""How likely a line is to be the error itself. The first table that matches it decides."""

from __future__ import annotations

import functools
import re

from maestro.solutions.signature import keywords
from maestro.solutions.signature.prefixes import ERROR, QUIET, Line

NOISE, PLAIN, SUMMARY, HINTED, STATED, EXACT = range(6)

EXCEPTION = r"(?:[\w$]+(?:\.|::|\\))*(?:[A-Z][\w$]*)?(?:Error|Exception)"
FRAME = r"at \S.*(?:[:(]\d+|\)|\]|line \d+)\W*$|at \S+$"

_NOISE = (
    # Stack frames, quoted source and rulers.
    FRAME,
    r"File \".*\", line |from \S+:\d+|#\d+ |\.\.\. \d+ |\d+: +\S+$|\S+:\d+:in \S+'$",
    r"\S+:\d+:?(?: in \S+| \+0x\w+)?$|\d* *\||> *\d+ \||--> |[\^~=_*-]+$|[=_⎯-]{3,} .* [=_⎯-]{3,}$",
    r"(?:raise|throw|return|except|catch|def|if|await|const|let|var) |[>$+] (?![A-Z])|=> ",
    # Announcements, advice and progress.
    r"Traceback \(|During handling of|The above exception|goroutine \d+",
    r"\+ Exception Group|\* What went wrong|Error Trace:",
    r"(?:= )?(?i:hint|help|note|tip|detail|usage|stack ?(?:back)?trace):|\S+:\d+:(?:\d+:)? note:",
    r"For more information|A complete log|To see |Re-run |Run with |See |Try |(?:-> )?\[Help \d",
    r"Requirement already|Compiling |Downloading |Collecting |Installing |Running |Node\.js v",
    r"=== RUN|ok\s|PASS|[✓✔]|\S+ PASSED|test \S+ \.\.\. ",
    r"(?:code|errno|syscall|path|command|cwd):? \S+$",
)

# These say that something failed, and leave it to another line to say what.
_STEP = r"command|process|job|script|task|build|test|test suite|compilation|lifecycle script"
_SUMMARY = (
    r"(?:\S+: )?(?:PHP |\[)?(?i:warning|deprecated|notice)(?::|\]| [A-Z]+\d+:)|.*\b\w+Warning: ",
    rf"(?i:(?:error:? |fatal: |failure: |[>●x✗] )?(?:{_STEP})s? (?:\S+ )?"
    r"(?:failed|failure|error\b|exited|completed with))",
    r"(?i:(?:error:? |fatal: )?(?:could not compile|aborting due to|failed to push some refs"
    r"|could not apply|exit (?:status|code)|subprocess-exited|(?:failed to solve: )?process \""
    r"|execution failed for task|automatic merge failed|linking with|could not read from remote"
    r"|failed to compile|metadata-generation-failed|failed building wheel))",
    # Build tools.
    r"g?make(?:\[\d+\])?: \*\*\* .*Error \d+|collect2|ninja: build stopped|compilation terminated",
    r"\S+: error: linker command",
    r"Failed to execute goal .*(?:Compilation failure|test failures)\W*$",
    r"> Task \S+ FAILED|rake aborted|.*returned a non-zero code|.* compiled with \d+ error",
    r".*(?:aborted due to|is not recoverable|Child returned status)|BEGIN failed|in \./\S+",
    r".*(?:did not run successfully|to an installable set of packages|Failed with result)",
    r".*hook declined\)$|✘ \S+(?: \S+)? +Error +[\d.]+s$",
    # Test runners.
    r"\S+:\d+: \w+$|(?:--- )?FAIL(?:ED|URES?)?\b(?!.* - )|ERROR:? \w+ \(\S+\)$|\S+\.py::\S+$",
    r".*\[ *\d+%\]$|.*<<< (?:FAILURE|ERROR)!|.* > .* FAILED$",
    r"Failure/Error:|(?:\d+\) )?(?:Failure|Error)s?:$",
    r"(?i:tests?(?: suites| run| result| files)?:? .*\d)",
    r"(?i:(?:found |✖ )?\d+ (?:errors?|failed|failing|passed|examples?|runs|tests?|problems?)\b)",
)

# The forms in which runtimes, compilers and test runners state an error.
_EXACT = (
    r"(?:Caused by: |Uncaught |Unhandled [Ee]xception[.:] |Exception in thread \".*?\" |---> )?"
    rf"(?!Error:? ){EXCEPTION}(?: \[\w+\]| \(\w+\))?(?::(?!:)|$| \()",
    r"(?:Caused by: )?(?:[a-z_]\w*\.)+[A-Z]\w+: |(?:[A-Z]\w+::)+[A-Z]\w+(?::| \()",
    r"\S.*:\d+:in [`'].*\((?:\w+::)*[A-Z]\w+\)$",  # Ruby
    r"(?:\S.{0,200}?(?::\d+|\)|\]):? (?:- )?|\S+ ?: )(?:fatal )?(?:error|오류)(?: [A-Z]+\d+)?: ",
    r"error(?:\[\w+\]| [A-Z]+\d+):|\S+\.(?:go:\d+:\d+:|java:\[\d+,\d+\]) |e: \S+\.kts?\b",
    r"panic: |fatal error: |thread '.*panicked at|(?:PHP )?(?:Fatal|Parse) error: ",
    r"\*\* \([\w.]+\) |what\(\): ",  # Elixir, C++
    r".*(?:undefined reference to|multiple definition of|undefined symbol:|cannot find -l)",
    r"Undefined symbols for ",
    r"! \[(?:remote )?rejected\]|CONFLICT \(|.*Permission denied \(publickey",
    r"(?:FAILED |ERROR )?\S+\.py::.* - |assert |fixture '.*' not found",
)

# A line that calls itself an error, or carries an error's code.
_STATED = (
    r"(?:\S+: ){0,2}(?i:error|fatal|panic|fatal error)"
    r"(?: \d+ \(\w+\)| \[\w+\]| from [\w ()]+| response from daemon)?(?: at line \d+)?[:!] *\S",
    r"\w+ error near line \d+: ",
    r"오류|에러|치명적|[A-Z]{2,5}-\d{4,5}: |E: |\(error\) |curl: \(\d+\)|An error occurred \(",
    r"ERR_[A-Z_]+|SQLSTATE|Module not found: |[×✖✘⨯] |Warning +[A-Z]\w+ +\d",
    r"\S+_test\.go:\d+: |\d+:\d+ +error |(?:\S+:\d+:\d+: )?[A-Z]{1,4}\d{3,4}:? ",  # linters
    r".* at \S+ line \d+\.$|.*: (?:command )?not found$",  # Perl, shells
)

_COMPLAINT = r"[a-z/][\w./-]*: .* "  # program: trouble

_HINTS = r"""(?x)
    (?i: \b(?: errors? | exception | fail(?:ed|ure|s)? | fatal | fault | killed | abort(?:ed)?
      | cannot | can't | couldn't | could\ not | unable | denied | refused | does\ ?n.t | does\ not
      | not\ (?:found|defined|permitted|allowed|recognized|supported|installed|a\ valid)
      | no\ (?:such|rule|space|module|matching) | invalid | illegal | missing | expected | must
      | un(?:defined|known|expected|bound|resolved|recognized|supported|authorized) | forbidden
      | timed\ out | timeout | out\ of | exceeded | already | too\ many | conflict | deadlock
      | mismatch | died | incompatible | requires | exited | crashed )\b )
  | \bE[A-Z]{4,}\b | ^Message:\  | BackOff | OOMKilled | \w(?:Error|Exception)\b
  | 오류 | 에러 | 실패 | 없습니다 | 않습니다 | 아닙니다 | 없음 | 거부
"""


@functools.cache
def _tables() -> list[tuple[int, re.Pattern[str]]]:
    tables = ((NOISE, _NOISE), (SUMMARY, _SUMMARY), (EXACT, _EXACT), (STATED, _STATED))
    return [(rank, re.compile("|".join(patterns))) for rank, patterns in tables]


def rank(line: Line) -> float:
    """Higher is likelier. What a logger said of the line moves it up or down."""
    found = _by_wording(line)
    if line.indent and line.text.startswith("assert "):
        return NOISE  # source code, not pytest's report of it
    if line.level == QUIET and found < EXACT:
        return min(found, PLAIN) - 0.5
    if line.level == ERROR and found not in (NOISE, SUMMARY):
        return max(found, HINTED) + 0.1
    return found


def _by_wording(line: Line) -> float:
    text = line.text if len(line.text) <= 400 else line.text[:300] + line.text[-100:]
    for rank, pattern in _tables():
        if pattern.match(text):
            return rank
    is_complaint = not line.indent and re.match(_COMPLAINT, text)
    if not re.search(_HINTS, text):
        return SUMMARY + 0.5 if is_complaint else PLAIN
    if not keywords.tells_apart(text):
        return HINTED - 0.25
    return HINTED + 0.05 if is_complaint else HINTED
