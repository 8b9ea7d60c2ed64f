"""Parts for a scripted lead that takes its commands from the skill's text and from the steps.

    def lead(skill_text):
        step = yield from begin(skill_text, "debug", {"issue": "login fails"})
        step = yield from follow(step, {"synthesis": SYNTHESIS})
        return step

Nothing here knows a path or a flag, so a test breaks when a skill and the helper drift apart.
"""

import fnmatch
import json
import re
from pathlib import Path

from tests.support.host import bash, read, write
from tests.support.model_server import ToolCall

_MOST_STEPS = 60


def commands(text):
    """Our commands in the `sh` blocks of a skill, a step or a hook's message."""
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", text, re.MULTILINE | re.DOTALL)
    return [line.strip() for block in blocks for line in block.splitlines() if "mst.py" in line]


def command(text, name):
    """The first of those that calls the subcommand `name`."""
    found = [line for line in commands(text) if re.search(rf'mst\.py" {name}( |$)', line)]
    assert found, f"no `{name}` command in:\n{text}"
    return found[0]


def launches(step):
    """The Agent calls that a step asks for."""
    lines = re.findall(r'^\{"subagent_type".*$', step, re.MULTILINE)
    return [ToolCall("Agent", json.loads(line)) for line in lines]


def begin(skill_text, name, brief, extra=""):
    """Write the brief where the skill says, start the run, and return its first step."""
    start = command(skill_text, name)
    written = yield write(re.search(r'--input "([^"]+)"', start)[1], brief)
    assert not written.is_error, written
    return (yield bash(start + extra))


def take(step, answers, next_flags=""):
    """Do what one step says and return the next; None if it is not a launch, a wait or a question.

    `answers` maps a glob of task keys to an answer, or to a function of the step that gives one.
    """
    if calls := launches(step):
        for result in (yield calls):
            assert not result.is_error, result
    elif asked := re.search(r"^Write the answer to (.+) with the Write tool", step, re.MULTILINE):
        key = re.search(r"^Your task `(.+?)`", step, re.MULTILINE)[1]
        answer = next(value for glob, value in answers.items() if fnmatch.fnmatch(key, glob))
        written = yield write(asked[1], answer(step) if callable(answer) else answer)
        assert not written.is_error, written
        return (yield bash(commands(step)[-1]))
    elif "Call `next` again" not in step:
        return None
    return (yield bash(commands(step)[-1] + next_flags))


def follow(step, answers, next_flags=""):
    """Take steps until one is an ending, or asks for something else; return that one."""
    for _ in range(_MOST_STEPS):
        assert "[MST skill=" in step, step
        following = yield from take(step, answers, next_flags)
        if following is None:
            return step
        step = following
    raise AssertionError(f"the run does not end:\n{step}")


def subagents(answers):
    """A script for subagents: each reads its prompt file, then makes the move for its task's key.

    `answers` maps a glob of keys to a move, or to a function of the prompt that gives one.
    """

    def script(prompt):
        path = re.search(r"(/.*-prompt\.md)", prompt)[1]
        task = yield read(path)
        assert not task.is_error, task
        key = Path(path).name.removesuffix("-prompt.md")
        move = next(value for glob, value in answers.items() if fnmatch.fnmatch(key, glob))
        return move(task) if callable(move) else move

    return script
