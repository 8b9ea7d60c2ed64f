"""Solutions for tests, and the measure of how well search finds them."""

import json
import random
import string
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from maestro.core import config
from maestro.core.project import Project
from maestro.solutions import draft, folders
from maestro.solutions.scrub import Scrubber
from maestro.solutions.search import search

DATA = Path(__file__).parent / "data"

NO_YAML = """Traceback (most recent call last):
  File "/srv/app/config.py", line 17, in load
    import yaml
ModuleNotFoundError: No module named 'yaml'"""

BY_HAND = """\
---
title: Checkout: totals are off by a cent
error_signature: AssertionError: total 10.01 != 10.00
category: test
project_type: api
stack: python
created: 2020-04-28
last_validated: 2020-04-28
---

## Problem
Totals differ.

## Root Cause
Prices were floats, so rounding drifted.

## Solution
Use Decimal.

## Prevention
test_totals covers it.
"""


def submission(**changes):
    return {
        "error_message": NO_YAML,
        "root_cause": "PyYAML was missing from the requirements, so the image never installed it.",
        "fix_summary": "Add pyyaml to requirements.txt.",
        "regression_test": "tests/test_config.py::test_loads",
        "test_result": "1 passed",
        **changes,
    }


def fake_token():
    return "ghp_" + "".join(random.Random(5).choices(string.ascii_letters + string.digits, k=36))


def plant(project, name, **changes):
    """Put a solution in place as `git pull` would, and return its path."""
    scrubber = Scrubber()
    fields = draft.scrubbed_fields(submission(**changes), scrubber)
    path = folders.own(project) / "runtime" / f"{name}.md"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(draft.compose(fields, project.root, scrubber).text, encoding="utf-8")
    return project.relative(path)


def found(project, text):
    return [match.path for match in search(project, config.load(project), text)]


@dataclass
class Tally:
    """How many questions were asked, and those that got the wrong answer."""

    asked: int = 0
    wrong: list = field(default_factory=list)

    def ask(self, project, text, expected):
        answer = next(iter(found(project, text)), None)
        self.asked += 1
        if answer != expected:
            self.wrong.append((text, answer))

    @property
    def share_wrong(self):
        return len(self.wrong) / self.asked


def captured_errors(folder):
    """Tallies for recurrences and unseen errors. Each recurrence has a turn as the stored one."""
    groups = defaultdict(list)
    for line in (DATA / "errors-dev.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        groups[row["group"]].append(row["text"])
    seen, unseen = Tally(), Tally()
    for turn in range(3):
        project = Project(folder / str(turn))
        neutral = {"root_cause": "It was overlooked.", "fix_summary": "See to it."}
        paths = {
            name: plant(project, name, error_message=texts[turn], **neutral)
            for name, texts in groups.items()
        }
        for name, texts in groups.items():
            for text in texts[:turn] + texts[turn + 1 :]:
                seen.ask(project, text, paths[name])
            stored = project.root / paths[name]
            hidden = stored.rename(stored.with_suffix(".hidden"))
            unseen.ask(project, texts[turn - 1], None)
            hidden.rename(stored)
    return seen, unseen


def written_cases(folder):
    """Tallies for recurrences, look-alikes, plain words and unrelated words."""
    cases = yaml.safe_load((DATA / "search-cases.yaml").read_text(encoding="utf-8"))
    project = Project(folder)
    paths = [
        plant(project, n, error_message=c["error"], root_cause=c["cause"], fix_summary=c["fix"])
        for n, c in enumerate(cases["solutions"])
    ]
    again, unlike, asked, unrelated = Tally(), Tally(), Tally(), Tally()
    for path, case in zip(paths, cases["solutions"], strict=True):
        again.ask(project, case["again"], path)
        unlike.ask(project, case["unlike"], None)
        for question in case["asked"]:
            asked.ask(project, question, path)
    for question in cases["unrelated"]:
        unrelated.ask(project, question, None)
    return again, unlike, asked, unrelated
