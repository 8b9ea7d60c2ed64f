"""The real Claude Code as the plugin's host, with a lead written as a generator.

    def lead(prompt):                      # the first user-side text: the skill's body is in it
        step = yield bash("mst status")    # a ToolResult: text, with .is_error and .context
        first, second = yield [agent("mst:architect", "..."), agent("mst:architect", "...")]
        feedback = yield say("Waiting.")   # ends the turn; resumes with the text that comes next:
        return "The report."               #   Stop-hook feedback, a notification or a new message

    def subagent(prompt):                  # one run for each subagent
        task = yield read(re.search(r"/.*-prompt.md", prompt)[0])
        return {"cause": "a race"}

    with claude_host(ws, subagent=subagent) as host:
        outcome = host.run("/mst:debug login fails", lead)
    assert outcome.denials == []

For several messages in one process:

    with host.session(lead) as session:
        session.send("/mst:debug login fails")
        session.send("/compact")
        outcome = session.send("Go on.")

`lead`, `subagent` and `worker` (which answers mst's own `claude -p`) may be any script of
`tests.support.model_server`. A failed assertion in one ends Claude Code and fails the test.
Permission mode is manual, so whatever would prompt a user is denied and listed in `denials`.
"""

import json
import queue
import subprocess
import tempfile
import threading
import time
import uuid
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from inspect import isgeneratorfunction

from tests.support import clis
from tests.support.machine import REPO
from tests.support.model_server import Conversation, Request, ToolCall, ToolResult, player

SUMMARY = "<summary>The user and I talked.</summary>"
"""What compaction leaves of a conversation: nothing that would help a lead find its place."""

_PATIENCE_SECONDS = 300


def say(text):
    return text


def bash(command, **options):
    return ToolCall("Bash", {"command": command, **options})


def read(path):
    return ToolCall("Read", {"file_path": str(path)})


def write(path, content):
    """Write text as it is, and anything else as JSON."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    return ToolCall("Write", {"file_path": str(path), "content": text})


def edit(path, old, new):
    return ToolCall("Edit", {"file_path": str(path), "old_string": old, "new_string": new})


def skill(name, args=""):
    """Invoke a skill. The result includes its body."""
    return ToolCall("Skill", {"skill": name, "args": args})


def agent(subagent_type, prompt, **options):
    """Launch a subagent: in the background, unless `run_in_background=False`."""
    fields = {"description": "Scripted task", "subagent_type": subagent_type, "prompt": prompt}
    return ToolCall("Agent", {**fields, **options})


@dataclass
class LeadCall:
    name: str
    input: dict
    result: ToolResult | None


@dataclass
class Outcome:
    """What one Claude Code process has done so far."""

    session_id: str
    events: list[dict]
    requests: list[Request]
    """The lead's calls to the model."""
    lead_finished: bool
    """Whether a generator ran to its end, and so through all its assertions."""

    @property
    def texts(self):
        """The final text of each turn."""
        return [event.get("result", "") for event in self._of_type("result")]

    @property
    def text(self):
        """The final text of the last turn. A late notification starts a turn of its own."""
        return self.texts[-1]

    @property
    def denials(self):
        """Every tool call that would have prompted the user."""
        return [each for event in self._of_type("result") for each in event["permission_denials"]]

    @property
    def calls(self):
        """The lead's tool calls, in order, with their results."""
        results = {}
        for request in self.requests:
            results.update(request.tool_results)
        return [
            LeadCall(block["name"], block["input"], results.get(block["id"]))
            for event in self._of_type("assistant")
            if not event.get("parent_tool_use_id")
            for block in event["message"]["content"]
            if block["type"] == "tool_use"
        ]

    def _of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]


@contextmanager
def claude_host(ws, *, subagent=None, worker=None):
    """Install Claude Code in the workspace, and yield the `Host` that runs it."""
    host = Host(ws, subagent, worker)
    with clis.claude(ws, host.play) as host.server:
        yield host


class Host:
    def __init__(self, ws, subagent, worker):
        self.ws = ws
        self.server = None
        self.leads = {}
        scripts = {"subagent": subagent, "worker": worker, "side": SUMMARY}
        self._players = {role: player(s) for role, s in scripts.items() if s is not None}

    def requests(self, role):
        """All calls to the model by `lead`, `subagent` or `worker`."""
        return [request for request in self.server.requests if request.role == role]

    def run(self, prompt, lead=None, **options):
        """Run `claude -p` to its end. The options are those of `session`."""
        with self._started(lead, **options) as session:
            session.process.stdin.write(prompt.encode())
        return session.outcome

    def session(self, lead=None, **options):
        """Keep one Claude Code process open, for a `with` block that sends it messages.

        cwd: a subfolder to start in.
        session_id: the id of the new session.
        resume: the id of a session to continue. Without `lead`, its earlier lead goes on.
        allowed_tools: what the user has approved beforehand, such as `["Bash(git *)"]`.
        plugin_dir: the plugin to load; None where it is installed.
        args, env: further arguments and environment variables.
        """
        args = ["--input-format", "stream-json", *options.pop("args", ())]
        return self._started(lead, args=args, **options)

    def play(self, request):
        if request.role == "lead":
            assert request.conversation in self.leads, f"no lead was given for: {request.news}"
            return self.leads[request.conversation](request)
        assert request.role in self._players, f"no script for this {request.role}: {request.news}"
        return self._players[request.role](request)

    @contextmanager
    def _started(
        self,
        lead,
        *,
        cwd="",
        session_id=None,
        resume=None,
        allowed_tools=(),
        plugin_dir=REPO,
        args=(),
        env=None,
    ):
        session_id = resume or session_id or str(uuid.uuid4())
        if lead is not None:
            self.leads[session_id] = (Conversation if isgeneratorfunction(lead) else player)(lead)
        argv = [
            *("claude", "-p", "--permission-mode", "manual"),
            *("--output-format", "stream-json", "--verbose"),
            *("--resume" if resume else "--session-id", session_id),
            *(("--plugin-dir", str(plugin_dir)) if plugin_dir else ()),
            *(("--allowedTools", *allowed_tools) if allowed_tools else ()),
            *args,
        ]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        place = {"cwd": self.ws.root / cwd, "env": {**self.ws.env, **(env or {})}}
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen(argv, stderr=log, **pipes, **place) as process,
        ):
            try:
                session = Session(self, session_id, process, log)
                yield session
                session.close()
            finally:
                process.kill()


class Session:
    """A running Claude Code."""

    def __init__(self, host, session_id, process, log):
        self.id = session_id
        self.process = process
        self._host = host
        self._log = log
        self._first_request = len(host.server.requests)
        self._events = []
        self._lines = queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def outcome(self):
        requests = self._host.server.requests[self._first_request :]
        own = [r for r in requests if r.role == "lead" and r.conversation == self.id]
        finished = getattr(self._host.leads.get(self.id), "finished", False)
        return Outcome(self.id, list(self._events), own, finished)

    def send(self, text):
        """Send a message as the user, and return the outcome once a turn has ended."""
        message = {"type": "user", "message": {"role": "user", "content": text}}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        return self.next_turn()

    def next_turn(self):
        """Wait for a turn to end, such as one that a background task's notification starts."""
        while event := self._next_event():
            if event["type"] == "result":
                return self.outcome
        raise AssertionError(f"Claude Code ended before the turn did: {self._complaint()}")

    def close(self):
        """Let Claude Code finish its background work and exit."""
        self.process.stdin.close()
        while self._next_event():
            pass
        assert self.process.wait() == 0, f"Claude Code failed: {self._complaint()}"

    def _next_event(self):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                line = self._lines.get(timeout=0.05)
            except queue.Empty:
                continue
            finally:
                self._host.server.check()
            if line is None:
                return None
            self._events.append(json.loads(line))
            return self._events[-1]
        raise AssertionError(f"Claude Code went silent: {self._complaint()}")

    def _listen(self):
        with suppress(ValueError):  # a failing test closes the pipe
            for line in self.process.stdout:
                self._lines.put(line)
        self._lines.put(None)

    def _complaint(self):
        self._log.seek(0)
        return f"{self._log.read().decode(errors='replace')}\nlast event: {self._events[-1:]}"
