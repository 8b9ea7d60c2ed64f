"""How likely a line is to be the error itself. The first pattern that matches decides."""

from __future__ import annotations

import functools
import re

from maestro.solutions.signature.prefixes import Line

NOISE, PLAIN, SUMMARY, HINTED, STATED, EXACT = range(6)

EXCEPTION = r"(?:[\w$]+(?:\.|::|\\))*(?:[A-Z][\w$]*)?(?:Error|Exception|Failure|Fault)"

_NOISE = (
    # Stack frames and quoted source.
    r"at \S.*(?:[:(]\d+|\)|line \d+)\W*$|at \S+$|File \".*\", line |from \S+:\d+|#\d+ |\.\.\. \d+ ",
    r"\d* *\||> *\d+ \||--> |[\^~=_*-]+$|\d+: +\S+$|[=_-]{3,} .* [=_-]{3,}$|\S+:\d+:?(?: in \S+| \+0x\w+)?$",
    r"(?:raise|throw|return|except|catch|def|import|if|await|const|let|var)\b(?!:)|[>$+] (?![A-Z])",
    # Announcements, advice and progress.
    r"Traceback \(|During handling of|The above exception|goroutine \d+|(?i:stack ?(?:back)?trace):",
    r"(?:= )?(?i:hint|help|note|tip|detail|usage)(?::| -)|\S+:\d+:(?:\d+:)? note:",
    r"For more information|A complete log|To see |Re-run |Run with |See |Try |Please |-> \[Help|\[Help \d",
    r"Requirement already|Compiling |Downloading |Collecting |Installing |Running |=== RUN|ok\s|PASS|[✓✔]",
    r"\S+ PASSED|test \S+ \.\.\. |(?:code|errno|syscall|path|command|cwd):? \S+$|Node\.js v",
)

# These say that something failed, and leave it to another line to say what.
_SUMMARY = (
    r"(?:\S+:\d+:(?:\d+:)? |\S+: |\S+\(\d+,\d+\): )?(?:PHP )?(?i:warning|deprecated|notice)\b|.*\b\w+Warning: ",
    r"g?make(?:\[\d+\])?: \*\*\* .*Error \d+|collect2|ninja: build stopped|compilation terminated",
    r"\S+:\d+: \w+$|(?:--- )?FAIL(?:ED|URES?)?\b(?!.* - )|ERROR:? \S+(?: \(\S+\))?$|\S+\.py(?:::\S+ \w+)?(?: [.FEsx]+)? +\[ *\d+%\]",
    r"(?i:Tests?(?: Suites| run| result| Files)?:? .*\d|(?:found )?\d+ (?:errors?|failed|failing|passed|examples?|runs|tests?|problems?)\b)",
    r"(?i:(?:error:? |fatal: |> )?(?:could not compile|aborting due to|failed to push some refs|could not apply"
    r"|(?:command|process|job|script|task|build|test|compilation|lifecycle script|subprocess)s? (?:\S+ )?(?:failed|failure|error\b|exited|completed with)"
    r"|exit (?:status|code)|subprocess-exited|failed to solve: process|execution failed for task|automatic merge failed"
    r"|linking with|linker command failed|could not read from remote|failed to compile|compilation error))",
    r"(?:clang|cc|gcc)\S*: error: linker command|Failed to execute goal .*(?:Compilation failure|test failures)\W*$",
    r".*<<< (?:FAILURE|ERROR)!|> Task \S+ FAILED|.* > .* FAILED$|Failure/Error:|(?:Failure|Error)s?:$|rake aborted|.*returned a non-zero code",
)

_EXACT = (
    rf"(?:Caused by: |Uncaught |Unhandled [Ee]xception[.:] |Exception in thread \".*?\" |---> )?(?!Error:? ){EXCEPTION}(?: \[\w+\]| \(\w+\))?(?::(?!:)|$| \()",
    r"(?:[a-z_]\w*\.)+[A-Z]\w+: |(?:[A-Z]\w+::)+[A-Z]\w+(?::| \()",  # exceptions by other names
    r"\S.*:\d+:in [`'].*\((?:\w+::)*[A-Z]\w+\)$",  # Ruby
    r"(?:\S.{0,200}?(?::\d+|\)|\]):? (?:- )?|\S+ ?: )(?:fatal )?error(?: [A-Z]+\d+)?: |error(?:\[\w+\]| [A-Z]+\d+):",  # compilers
    r"\S+\.(?:go:\d+:\d+:|java:\[\d+,\d+\]) |e: \S+\.kts?\b",
    r"panic: |fatal error: |thread '.*panicked at|(?:PHP )?(?:Fatal|Parse) error: |\*\* \([\w.]+\) ",
    r".*(?:undefined reference to|multiple definition of|undefined symbol:|cannot find -l)",
    r"! \[(?:remote )?rejected\]|CONFLICT \(|.*Permission denied \(publickey",
    r"(?:FAILED|ERROR) \S+\.py\S*.* - |assert |fixture '.*' not found",
)

_STATED = (
    r"(?:[\w./-]+: ){0,2}(?i:error|fatal|panic|err)(?: \d+ \(\w+\)| from [\w ]+| response from daemon| at line \d+)?[:!] *\S",
    r"(?:오류|에러|치명적)|[A-Z]{2,5}-\d{4,5}: |E: |\(error\) |curl: \(\d+\)|An error occurred \(|ERR_[A-Z_]+",
    r"\S+_test\.go:\d+: |\d+:\d+ +error |\S+:\d+:\d+: [A-Z]+\d+ |[×✖✘⨯] ",
)

_HINTED = (
    r"(?i:\b(?:errors?|exception|fail(?:ed|ure|s)?|fatal|cannot|can't|couldn't|could not|unable|denied|refused"
    r"|not (?:found|defined|permitted|allowed|recognized|supported|installed|a valid)|no such|no (?:rule|space|module|matching)|does ?n.t|does not"
    r"|invalid|illegal|undefined|unknown|unexpected|unbound|unresolved|unrecognized|unsupported|unauthorized|forbidden|missing|expected"
    r"|timed out|timeout|out of|exceeded|already|too many|fault|killed|abort(?:ed)?|conflict|deadlock|must|died|mismatch)\b)"
    r"|\bE[A-Z]{4,}\b|BackOff|OOMKilled|\w(?:Error|Exception)\b|오류|에러|실패|없습니다|않습니다|아닙니다|없음|거부"
)

_TABLE = ((NOISE, _NOISE), (SUMMARY, _SUMMARY), (EXACT, _EXACT), (STATED, _STATED))


@functools.cache
def _table() -> list[tuple[int, re.Pattern[str]]]:
    return [(rank, re.compile("|".join(patterns))) for rank, patterns in _TABLE]


def rank(line: Line) -> float:
    """Higher is likelier. A logger's word that a line is an error lifts it within its rank."""
    text = line.text[:400]
    found = next((rank for rank, pattern in _table() if pattern.match(text)), None)
    if found is None:
        found = HINTED if re.search(_HINTED, text) else PLAIN
    if found == EXACT and text.startswith("assert ") and line.indent:
        return NOISE  # source code, not pytest's report of it
    if line.level == "quiet" and found < EXACT:
        return min(found, PLAIN) - 0.5
    if line.level == "error" and found in (PLAIN, HINTED):
        return HINTED + 0.5
    return found
