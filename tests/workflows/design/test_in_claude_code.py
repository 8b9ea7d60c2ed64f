"""/mst:design-options in the real Claude Code, in manual permission mode, with scripted models."""

import json

from tests.support.host import bash, claude_host, skill
from tests.support.lead import begin, command, follow, subagents
from tests.workflows.design import scenario
from tests.workflows.design.scenario import (
    LABELS,
    PROBLEM,
    RECORD,
    SURFACE,
    TITLES,
    script,
    synthesis,
    verdict,
)
from tests.workflows.plan.scenario import plan


def test_thirteen_agents_need_no_permission_and_few_calls(ws):
    # The brief, the start, 12 launches, at most four waits, and the synthesis in two calls.
    assert scenario.lead_calls(ws) <= 20

    run = ws.read_json(RECORD)
    assert [option["total"] for option in run["options"]] == [14, 13, 8]
    assert run["recommended"] == "compat-first"
    assert ws.git("status", "--porcelain") == ""


def test_a_quick_comparison_goes_on_to_a_decision_and_a_plan(ws):
    steps = []
    sheet = {label: verdict(4) for label in LABELS.values()}
    answers = {f"judge-{name}": sheet for name in ("effort", "risk", "compat")} | script()

    def lead(skill_text):
        brief = {"problem": PROBLEM, "quick": True, **SURFACE}
        steps.append((yield from begin(skill_text, "design", brief)))
        steps.append((yield from follow(steps[0], {"synthesis": synthesis()})))
        yield bash(command(steps[1], "decide").replace("KEY", "root-fix"))
        planning = yield skill("mst:plan", "--from-design DOP-001")
        step = yield from begin(planning, "plan", {"from_design": "DOP-001"})
        steps.append((yield from follow(step, {"points": {"open_points": []}, "plan": plan()})))

    with claude_host(ws, subagent=subagents(answers)) as host:
        outcome = host.run(f"/mst:design-options --quick {PROBLEM}", lead)
        asked = host.requests("subagent")
        lead_model = host.requests("lead")[0].model

    assert outcome.denials == []
    assert "7 agents will run" in steps[0]
    assert "the decision is yours" in steps[1]
    assert "`root-fix`, the option that was decided on in DOP-001" in steps[2]
    assert len(list(ws.root.glob("devflow-docs/decisions/*.md"))) == 1
    assert {request.model for request in asked} == {lead_model}
    assert {tool for request in asked for tool in request.tools} == {"Read", "Grep", "Glob"}
    judges = [json.dumps(request.body) for request in asked if "judge-" in request.prompt]
    assert any(TITLES["root-fix"] in body for body in judges)
    assert not any(lens in body for body in judges for lens in TITLES)
    typed = json.dumps([call.input for call in outcome.calls])
    assert not any(title in typed for title in TITLES.values())
