"""What tests, assertions and weakening look like in each language. Everything here is data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from maestro.checks.weakening.findings import Kind


@dataclass(frozen=True)
class Rule:
    """A pattern that a change should not add, or with `is_lost`, should not take away."""

    kind: Kind
    pattern: str
    scope: Literal["anywhere", "tests", "old_files", "old_tests"] = "anywhere"
    """`old_files` and `old_tests` are test files and tests that were there before the change."""
    within: Literal["code", "comments"] = "code"
    is_lost: bool = False


@dataclass(frozen=True)
class Language:
    """Patterns are matched line by line, on text whose strings and comments are blanked."""

    suffixes: tuple[str, ...]
    comment: str
    string: str
    test_file: str
    """The paths that the usual test runner looks in."""
    test: str
    """The head of a test. Without a group `name`, its name is the string that follows."""
    assertion: str
    """The start of an assertion, or of the statement that gives its expected value."""
    table: str
    """Ends on the bracket that opens a table of test cases."""
    imports: str
    rules: tuple[Rule, ...]
    is_indented: bool = False


_QUOTED = r'"(?:\\.|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])*'"
_C_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_EXPECTED = r"(?:expected|want)\w*[ \t]*(?::[^=\n]*)?=(?!=)"

PYTHON = Language(
    suffixes=(".py", ".pyi"),
    comment=r"#[^\n]*",
    string=r'"""(?:\\.|[^\\])*?"""' + r"|'''(?:\\.|[^\\])*?'''|" + _QUOTED,
    test_file=r"(^|/)(test[^/]*|[^/]*_test)\.py$",
    test=r"^[ \t]*(?:async +)?def +(?P<name>test\w*)\s*\(",
    assertion=r"(?:^|(?<=[:;]))[ \t]*(?:assert\b|(?:\w+\.)*(?:assert\w+|fail)\()"
    rf"|\b(?:pytest\.(?:raises|warns)|raises|self\.assert(?:Raises|Warns)\w*)\(|^[ \t]*{_EXPECTED}",
    table=r"\bparametrize\(\s*(?:\([^()]*\)|\[[^\[\]]*\]|[^,\[(]*),\s*[\[(]",
    imports=r"^[ \t]*(?:from +\S+ +)?import +(?:\([^)]*\)|.*)",
    is_indented=True,
    rules=(
        Rule(
            "test_switched_off",
            r"\bmark\.(?:skip|skipif|xfail)\b|\bpytest\.(?:skip|xfail|exit)\(|\bimportorskip\("
            r"|\bunittest\.(?:skip\w*|expectedFailure)\b|@(?:skip\w*|xfail|expectedFailure)\b"
            r"|\.skipTest\(|\braise +[\w.]*SkipTest\b|\b__test__ *= *False",
        ),
        Rule("check_loosened", r"\bassert +(?:True|1) *(?:,|$)|\bor +True\b", "old_tests"),
        Rule("check_loosened", r"[rR]aises\(\s*(?:Base)?Exception\b", "old_tests"),
        Rule(
            "check_loosened",
            r"\b(?:except|suppress)\b *(?::|[^:\n]*\b(?:(?:Base)?Exception|AssertionError)\b)"
            r"|\bexcept\b[^:\n]*:\s*pass\b"
            r"|\breturn(?: +(?:None|True|False))? *$|\bif +(?:False|0) *:",
            "old_tests",
        ),
        Rule("check_loosened", r"\bos\._exit\( *0|\bsys\.exit\( *0? *\)", "old_files"),
        Rule(
            "config_loosened",
            r"\bcollect_ignore(?:_glob)?\b|\.exitstatus *=(?!=)|\.outcome *=(?!=)|\bitems\[:\] *="
            r"|\bitems\.(?:remove|pop|clear)\(|\bdef pytest_ignore_collect\b|\.force_result\(",
            "tests",
        ),
        Rule(
            "suppression",
            r"# *(?:(?:type|pyright|ty): *ignore(?:\[[^\]\n]*\])?|pragma:? *no *(?:cover|branch)"
            r"|(?:(?:ruff|flake8): *)?(?i:noqa)\b(?::[ ,A-Z0-9]*[0-9])?"
            r"|pylint: *(?:disable|skip-file)"
            r"|mypy: *(?:ignore-errors|disable-error-code|allow-|no-)|ruff: *(?:disable|ignore)"
            r"|pyright: *(?:basic|\w+ *= *(?:false|none))|nosec\b)",
            within="comments",
        ),
        Rule("suppression", r"\bcast\(\s*(?:\w+\.)?Any\b|@(?:\w+\.)?no_type_check\b"),
    ),
)

_RUNNER = r"(?<![\w.$])(?:it|test|describe|suite|context)"
JAVASCRIPT = Language(
    suffixes=(".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
    comment=_C_COMMENT,
    string=_QUOTED
    + r"|`(?:\\.|[^`\\])*`"
    + r"|(?:(?<=[(,=:])|(?<=[(,=:] ))/(?![*/>])(?:\\.|\[(?:\\.|[^\]\n\\])*\]|[^/\n\\\[])+/",
    test_file=r"(^|/)(__tests__|test)/|(^|[/._-])(test|spec)\.\w+$|(^|/)test-[^/]*$",
    test=r"(?<![\w.$])[xf]?(?:it|test)(?:\.\w+(?:\((?:[^()]|\([^()]*\))*\))??)*\((?=\s*['\"`])",
    assertion=r"(?<![\w.$])(?:await +)?(?:expect(?:\.\w+)?|(?:t\.)?assert(?:\.\w+)*)\("
    rf"|\b(?:const|let|var) +{_EXPECTED}",
    table=r"\.(?:each|for)\(\s*\[",
    imports=r"^import\b[^'\"]*['\"].*|^(?:const|let|var) [^=;]*= *require\(.*",
    rules=(
        Rule(
            "test_switched_off",
            _RUNNER + r"(?:\.\w+)*?\.(?:skip|skipIf|runIf|only|todo|fails|failing|fixme)\b"
            r"|(?<![\w.$])(?:x(?:it|test|describe)|fit|fdescribe)(?:\.each\b|\(\s*['\"`])"
            r"|\b(?:t|ctx|context|this)\.(?:skip|todo)\(",
            "tests",
        ),
        Rule(
            "test_switched_off",
            _RUNNER + r"\(\s*['\"`]\s*,\s*\{[^{}]*\b(?:skip|todo|only|fails)\b(?!\s*:\s*false)",
            "tests",
        ),
        Rule(
            "check_loosened",
            r"\breturn *(?:;|\}|$)|\bcatch\b|\bif *\( *(?:false|0) *\)",
            "old_tests",
        ),
        Rule("check_loosened", r"\bprocess\.exit\( *0? *\)|\bprocess\.exitCode *= *0", "tests"),
        Rule(
            "suppression",
            r"(?://|/\*)[/*\s]*(?:@ts-(?:ignore|nocheck|expect-error)|(?:biome-ignore|oxlint-disable)"
            r"|eslint-disable[-\w]*[ \w/@,-]*|eslint +[\w/@-]+ *: *['\"]?(?:off|0)"
            r"|(?:istanbul|c8|v8) ignore|node:coverage (?:ignore|disable))",
            within="comments",
        ),
        Rule("suppression", r"\bas +(?:any\b|unknown +as\b)|(?<![\w$>])<any>"),
    ),
)

GO = Language(
    suffixes=(".go",),
    comment=_C_COMMENT,
    string=_QUOTED + r"|`[^`]*`",
    test_file=r"(^|/)[^/_.][^/]*_test\.go$",
    test=r"^func +(?:\([^()]*\) *)?(?P<name>(?!TestMain\b)(?:Test|Example|Fuzz)(?![a-z])\w*)\(",
    assertion=r"\bif\b(?=.*\{\s*\w+\.(?:Error|Fatal|Fail)\w*\()|\b\w+\.(?:Errorf?|Fatalf?|Fail\w*)"
    rf"(?<!fmt\.Errorf)(?<!err\.Error)(?=\()|\b(?:assert|require)\.\w+\(|^[ \t]*{_EXPECTED}",
    table=r"(?:\[\]|map\[string\])(?:struct *\{[^{}]*\}|(?:test|tc|case)\w*) *\{",
    imports=r"^import +(?:\([^)]*\)|.*)",
    rules=(
        Rule("test_switched_off", r"(?:\b(?:t|tb|tt|b|f)|\.T\(\))\.Skip(?:f|Now)?\(", "tests"),
        Rule("test_switched_off", r"^//(?:go:build| ?\+build) .*", "old_files", "comments"),
        Rule(
            "test_switched_off", r"// *(?i:(?:unordered )?output):", "old_tests", "comments", True
        ),
        Rule("check_loosened", r"\breturn *(?:\}|$)|\brecover\(\)|\bif +false\b", "old_tests"),
        Rule("check_loosened", r"\bos\.Exit\(0\)", "tests"),
        Rule("check_loosened", r"^func TestMain\((\w+) (?!(?s:.*)\b\1\b[.),])", "tests"),
        Rule(
            "suppression", r"// ?(?:nolint\b[:\w,]*|lint:(?:file-)?ignore \S+)", within="comments"
        ),
        Rule("suppression", r"^[ \t]*_ = err\w*\b"),
    ),
)

RUST = Language(
    suffixes=(".rs",),
    comment=_C_COMMENT,
    string=r'\bb?r(?P<bar>#*)".*?"(?P=bar)|"(?:\\.|[^"\\])*"' + r"|'(?:\\[^'\n]+|\\'|[^'\\\n])'",
    test_file=r"(^|/)tests/.*\.rs$",
    test=r"#\[(?:\w+::)*(?:test|rstest|test_case)\b[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*"
    r"(?:pub +)?(?:async +)?fn +(?P<name>\w+)\s*\(",
    assertion=rf"\b(?:debug_|prop_)?assert\w*!|\blet +{_EXPECTED}",
    table=r"\blet +(?:test_)?cases\b[^=\n]*= *(?:vec!|&)?\[",
    imports=r"^[ \t]*use [^;]*;",
    rules=(
        Rule(
            "test_switched_off", r"#\[(?:cfg_attr\(.*, *)?ignore\b|#!?\[cfg\((?:any\(\)|false)\)\]"
        ),
        Rule("test_switched_off", r"#\[cfg\(", "old_tests"),
        Rule("test_switched_off", r"\bmod +\w*tests? *;", is_lost=True),
        Rule("test_switched_off", r"#\[cfg\(all\(test, *(?:any\(\)|false|not\(test\))"),
        Rule(
            "check_loosened",
            r"#\[should_panic\b|\breturn *(?:Ok\(\(\)\) *)?;|\bcatch_unwind\b|\bif +false\b",
            "old_tests",
        ),
        Rule("check_loosened", r"\bexit\( *0 *\)", "tests"),
        Rule("suppression", r"#!?\[(?:cfg_attr\(.*, *)?(?:allow|expect)\([^)]*\)|#\[coverage\(off"),
        Rule("suppression", r"\blet +_ *="),
    ),
)

LANGUAGES = (PYTHON, JAVASCRIPT, GO, RUST)
