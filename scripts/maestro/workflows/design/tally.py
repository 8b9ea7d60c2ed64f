"""The comparison, computed from the seats' answers. No model has a hand in it."""

from __future__ import annotations

import re

from maestro.core.documents import Json
from maestro.core.text import one_line
from maestro.runs import templates
from maestro.runs.run import Run
from maestro.runs.state import TaskState
from maestro.workflows.design import panel
from maestro.workflows.design.schemas import BEST_SCORE, JUDGES

_NOTHING = re.compile(r"((none|no deal ?breakers?)( found| identified)?|n ?a|없음|없습니다)?")


def options(run: Run) -> list[Json]:
    """Every option, ranked by its mean score, so that a missing judge costs it no place."""
    found = [_option(run, designer) for designer in run.state.input["designers"]]
    return sorted(found, key=lambda option: (option["design"] is None, -(option["mean"] or 0)))


def _option(run: Run, designer: Json) -> Json:
    task = _task(run, panel.design_key(designer))
    judges = {name: _verdict(run, name, designer) for name in JUDGES} if task.is_done else {}
    given = [verdict for verdict in judges.values() if verdict["score"] is not None]
    total = sum(verdict["score"] for verdict in given)
    deal_breakers = [
        {"judge": name, "text": text}
        for name, verdict in judges.items()
        for text in verdict["deal_breakers"]
    ]
    bars = {
        "deal_breaker": bool(deal_breakers),
        "misses_problem": 2 * sum(not verdict["solves_problem"] for verdict in given) > len(given),
        "not_judged": task.is_done and not given,
        "no_design": not task.is_done,
    }
    return {
        **{name: designer[name] for name in ("key", "lens", "desc")},
        "label": designer["label"].upper(),
        **_standing(task),
        "design": _design(task.answer) if task.is_done else None,
        "judges": judges,
        "total": total if given else None,
        "out_of": BEST_SCORE * len(given),
        "mean": round(total / len(given), 2) if given else None,
        "missing_judges": [name for name, verdict in judges.items() if verdict["score"] is None],
        "deal_breakers": deal_breakers,
        "barred": [bar for bar, holds in bars.items() if holds],
    }


def _design(answer: Json) -> Json:
    return {
        "title": one_line(answer["title"]),
        **{name: answer[name] for name in ("summary", "changes", "pros", "cons", "evidence")},
        "step_breakdown": answer["stepBreakdown"],
    }


def _verdict(run: Run, judge: str, designer: Json) -> Json:
    quick = run.fields["quick"]
    task = _task(run, panel.judge_key(judge, designer, quick=quick))
    answer = task.answer.get(designer["label"].upper(), {}) if quick else task.answer
    return {
        **_standing(task),
        "score": answer.get("score"),
        "solves_problem": answer.get("solvesProblem"),
        **{name: answer.get(name, []) for name in ("strengths", "weaknesses", "evidence")},
        "deal_breakers": list(filter(_says_something, answer.get("dealBreakers", []))),
    }


def _says_something(text: str) -> bool:
    """Models fill a list that should be empty with "None.", which must not bar a design."""
    return not _NOTHING.fullmatch(" ".join(re.findall(r"\w+", text.lower())))


def _standing(task: TaskState) -> Json:
    reason = "" if task.is_done or task.is_open else templates.outcome(task)
    return {"task": task.key, "status": task.status, "reason": reason}


def _task(run: Run, key: str) -> TaskState:
    return run.state.tasks.get(key) or TaskState(key)
