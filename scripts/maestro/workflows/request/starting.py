"""Start a request, with all that earlier runs have learnt; or take one up again."""

from __future__ import annotations

from contextlib import suppress

from maestro.checks.proof import reproduction
from maestro.core import checkout, git, snapshots
from maestro.core.documents import Json
from maestro.core.errors import MstError, warn
from maestro.core.invocation import command
from maestro.core.text import clip
from maestro.runs import engine
from maestro.runs.engine import Engine
from maestro.runs.run import SUCCESSFUL, Run
from maestro.runs.sessions import Lead
from maestro.workflows.request.stages import WORKFLOW

_KEPT_CHARS = 12_000


def start(runs: Engine, brief: Json, lead: Lead | None, previous: Run | None = None) -> str:
    """Settle everything that the run will go by, including the tree that it starts from."""
    text = brief.get("request", "").strip()
    plan, debug = _sources(runs, brief, has_text=bool(text))
    if not (text or plan or debug):
        raise MstError("say what is to be done, or give --from-debug ID or --plan ID")
    failed = _failed_attempts(runs, debug, previous)
    no_test = brief.get("no_test", False)
    if not (previous or no_test) and failed and _may_go_on_from(runs, failed[-1]):
        previous = failed[-1]
    handed = _handed_down(runs, previous)
    tree = snapshots.take(runs.project)
    source = plan or debug
    return runs.start(
        WORKFLOW,
        title=source.state.title if source and not text else text,
        lead=lead,
        parents=[run.id for run in (debug, plan) if run],
        fields={
            "title": "",
            "original_request": text,
            "linked_debug": debug and debug.id,
            "source_plan": plan and plan.id,
            "continues": previous and previous.id,
            "no_test": no_test,
            "reproduction": handed.get("reproduction"),
            "replaced": [],
            "proofs": [],
            "proven": False,
            "verification": None,
            "solution": None,
            "changed_files": [],
            "note": "",
            "finished_at": None,
        },
        input={
            "tree": tree,
            "base": handed.get("base", tree),
            "origins": list(dict.fromkeys([tree, *_head(runs), *handed.get("origins", [])])),
            "earlier_proofs": handed.get("proofs", []),
            "settings": runs.config["verify"],
            "debug": debug and _findings(debug),
            "plan": plan and _document(plan),
            "attempts": [_attempt(run) for run in failed],
            "unasked": brief.get("unasked", False),
            "gave_up": False,
        },
    )


def take_up(runs: Engine, run_id: str, lead: Lead | None) -> str:
    """Resume a request. One that failed is counted already, so a new one goes on from it."""
    run = runs.read(run_id, WORKFLOW.kind)
    checkout.require_ours(runs.project, run.path, run.state.checkout)
    if run.is_over and run.status not in SUCCESSFUL:
        brief = {
            "request": run.fields.get("original_request", ""),
            "from_debug": run.fields.get("linked_debug"),
            "plan": run.fields.get("source_plan"),
            "no_test": run.fields.get("no_test", False),
        }
        return start(runs, brief, lead, run)
    with runs.edit(run.id) as flow:
        engine.hand_to(flow.run, lead)
    return run.id


def _sources(runs: Engine, brief: Json, *, has_text: bool) -> tuple[Run | None, Run | None]:
    plan = _with_report(runs, brief["plan"], "pln") if brief.get("plan") else None
    debug_id = plan.fields.get("linked_debug") if plan else brief.get("from_debug")
    if plan and brief.get("from_debug") not in (None, debug_id):
        warn("--from-debug is ignored, since --plan outranks it")
    try:
        return plan, _with_report(runs, str(debug_id), "dbg") if debug_id else None
    except MstError as error:
        if not (plan or has_text):
            raise
        warn(f"going on without the debug run: {error}")
        return plan, None


def _with_report(runs: Engine, run_id: str, kind: str) -> Run:
    run = runs.read(run_id, kind)
    if run.report() is None:
        remedy = "" if run.is_over else f"; finish it with {command('next', run.id)}"
        raise MstError(f"{run.id} has no {run.workflow.report_file}{remedy}")
    return run


def _failed_attempts(runs: Engine, debug: Run | None, previous: Run | None) -> list[Run]:
    names = list(debug.state.children if debug else [])
    if previous:
        names += [*(each["id"] for each in previous.state.input.get("attempts", [])), previous.id]
    found = []
    for name in dict.fromkeys(names):
        with suppress(MstError):  # a plan, or archived
            found.append(runs.read(name, WORKFLOW.kind))
    return [run for run in found if run.is_over and run.status not in SUCCESSFUL]


def _may_go_on_from(runs: Engine, run: Run) -> bool:
    """A fix that was proven and then failed verification is in place, so its test cannot fail."""
    return bool(run.fields.get("proven") and _handed_down(runs, run))


def _handed_down(runs: Engine, previous: Run | None) -> Json:
    """An earlier reproduction serves again for as long as its test is untouched."""
    if not (previous and checkout.is_ours(runs.project, previous.path, previous.state.checkout)):
        return {}
    recorded, earlier = previous.fields.get("reproduction"), previous.state.input
    if not recorded or reproduction.edited_tests(runs.project, recorded):
        return {}
    return {
        "reproduction": recorded,
        "base": earlier["base"],
        "origins": earlier["origins"],
        "proofs": [*earlier["earlier_proofs"], *previous.fields["proofs"]],
    }


def _head(runs: Engine) -> list[str]:
    commit = git.ask(runs.project.root, "rev-parse", "--verify", "--quiet", "HEAD")
    return [snapshots.of_commit(runs.project, commit)] if commit else []


def _findings(debug: Run) -> Json:
    causes = debug.fields.get("causes", [])
    return {
        **_document(debug),
        "issue": str(debug.fields.get("issue") or ""),
        "causes": [{key: c[key] for key in ("title", "explanation", "confidence")} for c in causes],
        "fixes": debug.fields.get("fixes", []),
        "review": clip(debug.read_note("architect-review.md") or "", _KEPT_CHARS),
    }


def _attempt(run: Run) -> Json:
    files, note = run.fields.get("changed_files", []), run.fields.get("note", "")
    was_proven = run.fields.get("proven", False)
    return {**_document(run), "files": files, "note": note, "proven": was_proven}


def _document(run: Run) -> Json:
    return {
        "id": run.id,
        "path": run.project.relative(run.report_path),
        "text": clip(run.report() or run.state.title, _KEPT_CHARS),
    }
