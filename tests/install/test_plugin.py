"""The plugin as users get it: through the real Claude Code, from a git URL."""

import json
import os
import shutil

from maestro import __version__
from tests.solutions.samples import submission
from tests.support import lead as leading
from tests.support import newcomer, planted_bug
from tests.support.host import claude_host
from tests.support.newcomer import OLDEST, Newcomer

NEXT_VERSION = "99.0.0"


def test_the_cached_copy_runs_read_only_and_an_update_keeps_the_users_work(
    ws, release, release_url
):
    user = Newcomer(ws)
    ws.env["PATH"] += f"{os.pathsep}{os.defpath}"  # Claude Code's shell uses everyday programs
    respect_permissions(user)
    planted_bug.plant(ws)
    seats = leading.subagents({"*": planted_bug.finding(planted_bug.ROUNDING)})

    def plugin(*args):
        user.run("plugin", *args, program=["claude"])

    def debug(version):
        """Run the skill, and return the `mst.py` that it must have used."""
        script = ws.home / ".claude/plugins/cache/mst/mst" / version / "scripts" / "mst.py"
        user.run("-R", "a-w", script.parent, program=["chmod"])

        def lead(skill_text):
            assert str(script) in leading.command(skill_text, "debug")
            brief = {"issue": planted_bug.ISSUE, "then": "stop"}
            step = yield from leading.begin(skill_text, "debug", brief)
            return (yield from leading.follow(step, {"*": planted_bug.synthesis("claude#1")}))

        outcome = host.run(f"/mst:debug {planted_bug.ISSUE}", lead, plugin_dir=None)
        assert (outcome.denials, outcome.lead_finished) == ([], True)
        assert any("Tokens are dated in the future" in text for text in outcome.texts)
        assert not list(script.parent.rglob("__pycache__"))
        user.run("-R", "u+w", script.parent, program=["chmod"])
        return ["python3", script]

    with claude_host(ws, subagent=seats) as host:
        plugin("marketplace", "add", release_url)
        plugin("install", "mst@mst")
        mst = debug(__version__)
        solution = json.dumps(submission()).encode()
        stored = user.run("solution", "store", "-", "--json", program=mst, stdin=solution).json
        report = ws.read(".gran-maestro/debug/DBG-001/debug-report.md")
        environments = user.environments()

        for name in (".claude-plugin/plugin.json", "scripts/maestro/__init__.py"):
            release.write(name, release.read(name).replace(__version__, NEXT_VERSION))
        release.commit("Next release")
        plugin("marketplace", "update", "mst")
        plugin("update", "mst@mst")
        mst = debug(NEXT_VERSION)

    assert user.run("--version", program=mst).out == f"mst {NEXT_VERSION}\n"
    assert user.environments() == environments
    status = user.run("status", program=mst).out
    assert all(run_id in status for run_id in ("DBG-001", "DBG-002"))
    assert ws.read(".gran-maestro/debug/DBG-001/debug-report.md") == report
    found = user.run("solution", "search", submission()["error_message"], "--json", program=mst)
    assert [match["path"] for match in found.json["matches"]] == [stored["saved_path"]]


def respect_permissions(user):
    """Root writes to read-only folders, so its `python3` gives up that power."""
    if os.geteuid() == 0:
        drop = f"{shutil.which('setpriv')} --bounding-set=-dac_override --inh-caps=-dac_override"
        (user.bin / "python3").unlink()
        shim = f'#!/bin/sh\nexec {drop} "{newcomer.python(OLDEST)}" "$@"\n'
        user.ws.write(user.bin / "python3", shim).chmod(0o755)
