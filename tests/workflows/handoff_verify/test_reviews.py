"""handoff-verify from a terminal: the handoff, the reviews, and what they do to the verdict."""

import pytest

from maestro.workflows.handoff_verify import handoff
from tests.support.seats import ScriptedSeats, Turn
from tests.workflows.handoff_verify import scenario, shop
from tests.workflows.handoff_verify.shop import INTENT, NO_FINDINGS, RUN, finding, findings


@pytest.fixture
def searching(ws):
    shop.open_shop(ws)
    shop.add_search(ws)


def said(run):
    return " ".join([run["verdict"], *(reason["code"] for reason in run["reasons"])])


def test_a_rich_run_reports_what_holds_and_repairs_nothing(ws):
    args = scenario.prepare(ws)
    before = ws.git("status", "--porcelain"), ws.read("shop.py")

    run = ws.mst(*args, "--json").json

    assert said(run) == "WARN lint_findings security"
    assert [(f["severity"], f["holds"]) for f in run["findings"]] == [
        ("high", True),
        ("minor", True),
        ("major", False),
    ]
    assert (run["stopped"], run["tasks"]["repair-1"]["status"]) == ("no_lead", "skipped")
    assert (ws.git("status", "--porcelain"), ws.read("shop.py")) == before
    assert "unverified, so not counted" in ws.mst("show", "VER-001").out
    assert "- `api/receipts.py` (added)" in ws.read(f"{RUN}/handoff.md")
    assert ws.mst("gate", "--json").json["verdict"] == "WARN"


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (finding(cwe="CWE-89", severity="low"), "FAIL security"),
        (finding("db.execute(query + name)", cwe="CWE-89"), "PASS"),
        (finding(cwe="CWE-20", severity="critical"), "PASS"),
    ],
    ids=["critical by the list", "invented quote", "medium by the list"],
)
@pytest.mark.usefixtures("searching")
def test_the_list_and_the_evidence_decide_what_a_finding_weighs(ws, found, expected):
    ScriptedSeats(ws, {"security": findings(found)})
    code = int(expected != "PASS")

    run = ws.mst("handoff-verify", "--effort", "low", "--security", "--json", code=code).json

    assert said(run) == expected
    ws.mst("gate", code=code)


@pytest.mark.usefixtures("searching")
def test_max_adds_the_security_review_and_one_flaw_seen_twice_counts_once(ws):
    script = {"*": findings(finding(cwe="CWE-89", severity="minor"))}
    seats = ScriptedSeats(ws, script)

    run = ws.mst("handoff-verify", "--effort", "MAX", "--skip-handoff", "--json", code=1).json

    assert said(run) == "FAIL security"
    assert [found["severity"] for found in run["findings"]] == ["critical"] * 2
    assert "The whole impact" in seats.prompts("review")[0]
    assert "## Handoff" not in seats.prompts("review")[0]
    assert not (ws.root / RUN / "handoff.md").exists()


@pytest.mark.usefixtures("searching")
def test_a_security_review_that_fails_is_never_a_clean_pass(ws):
    ScriptedSeats(ws, {"*": Turn(exit=1)})

    run = ws.mst("handoff-verify", "--security", "--json").json
    alone = ws.mst("handoff-verify", "--only", "security", "--json", code=1).json

    assert said(run) == "WARN security_not_reviewed"
    assert said(alone) == "FAIL security_not_reviewed"
    assert "PASS" not in run["step"]["text"]
    assert run["step"]["text"].count("Missing (failed") == 2
    assert ws.mst("gate", "--json").json["verdict"] == "WARN"


@pytest.mark.usefixtures("searching")
def test_the_gate_shows_what_the_latest_security_review_of_its_tree_left_in_doubt(ws):
    seats = ScriptedSeats(ws, {"*": Turn(exit=1)})
    ws.mst("verify")
    ws.mst("handoff-verify", "--only", "security", code=1)
    assert said(ws.mst("gate", "--json").json) == "WARN security_not_reviewed"

    seats.play({"security": findings(finding(cwe="CWE-22"))})
    ws.mst("handoff-verify", "--only", "security")

    assert said(ws.mst("gate", "--json").json) == "WARN security"


@pytest.mark.usefixtures("searching")
def test_an_edit_during_the_review_is_not_covered_by_the_verdict(ws):
    ScriptedSeats(ws, {"review": Turn(NO_FINDINGS, write={"shop.py": "broken("})})

    run = ws.mst("handoff-verify", "--json").json

    assert said(run) == "WARN edited_since"
    assert "/mst:commit-push-pr" not in run["step"]["text"]


def test_the_security_review_alone_never_opens_the_gate_nor_repeats_a_secret(ws):
    line = 'PASSWORD = "correct horse battery"'
    ws.write("settings.py", f"\n{line}\n")
    ws.commit()
    leak = findings(finding(line, "settings.py", cwe="CWE-798"))
    seats = ScriptedSeats(ws, {"security": [NO_FINDINGS, leak]})

    assert "does not open the gate" in ws.mst("handoff-verify", "--only", "security").out
    assert ws.mst("gate", "--json", code=1).json["state"] == "unverified"
    assert "review the project itself" in seats.prompts("security")[0]

    shown = ws.mst("handoff-verify", "--only", "security", code=1).out
    assert "settings.py:2" in shown
    assert "horse" not in shown


def test_a_logic_error_is_analysed_and_not_repaired(ws):
    shop.open_shop(ws)
    ws.write("shop.py", shop.IMPORT + shop.WRONG_TOTAL)
    seats = ScriptedSeats(ws, {"analysis": shop.analysis("E1")})

    run = ws.mst("handoff-verify", "-", "--effort", "low", "--json", stdin=INTENT, code=1).json

    assert (said(run), run["stopped"]) == ("FAIL test_failed", "nothing_to_repair")
    assert run["analysis"][0]["evidence"][0]["check"] == "verified"
    assert "Cause: It rounds down." in run["step"]["text"]
    assert INTENT in seats.prompts("analysis")[0]


def test_checks_that_cannot_start_are_fail(ws):
    ws.write(".gran-maestro/verify/gate.json", {})
    ws.git("add", "--force", ".gran-maestro/verify/gate.json")

    run = ws.mst("handoff-verify", "--json", code=1).json

    assert (said(run), run["stopped"]) == ("FAIL could_not_run", "could_not_check")
    assert "tracked by git" in run["step"]["text"]


@pytest.mark.parametrize(
    "flags", ["--once --loop 2", "--coverage --only lint", "--extract --only security", "--loop 0"]
)
def test_contradictory_flags_start_nothing(ws, flags):
    assert flags.split()[0] in ws.mst("handoff-verify", *flags.split(), code=2).err
    assert not (ws.root / ".gran-maestro").exists()


def test_security_triggers_go_by_whole_words():
    sensitive = ["src/authToken.ts", "Payments/pay.go", "web/.env.local", "lib/JWTSession.rs"]
    harmless = ["src/author.ts", "tokenizer.py", "ui/keyboard.tsx", "rapid.go"]

    assert handoff.security_triggers([*sensitive, *harmless]) == sensitive


@pytest.mark.parametrize(
    ("paths", "effort"),
    [
        (list("abc"), "low"),
        (list("abcd"), "medium"),
        (list("abcdefghijk"), "high"),
        (["login.py"], "max"),
        (["db/migrations/0002.py"], "max"),
    ],
)
def test_the_suggested_effort_follows_size_and_risk(paths, effort):
    assert handoff.suggested_effort(paths) == effort
