"""Put one question to a provider's program."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from maestro.core import files, limits, process
from maestro.core.errors import MstError
from maestro.core.text import format_duration
from maestro.providers import failures
from maestro.providers.base import Call, Launch, Provider, Reply, Transcript

STDOUT_FILE, STDERR_FILE = "stdout.log", "stderr.log"
_WATCHED_BYTES = 64 * limits.KIB


def ask(
    provider: Provider, call: Call, *, stop: threading.Event, on_start: Callable[[int], None]
) -> Reply:
    """Run the provider until it ends, its time is up or `stop` is set.

    Safe to call from several threads. Whatever the program does comes back as a `Reply`, and none
    of its processes is left.
    """
    if stop.is_set():
        return Reply("stopped", reason="stopped before it started")
    if not provider.is_installed(call.root):
        return Reply("failed", reason="not installed", remedy=provider.install_hint)
    try:
        launch = provider.prepare(call)
        finished = execute(launch, call, stop=stop, on_start=on_start)
        transcript = read_transcript(call, finished)
    except (MstError, OSError) as error:
        return failures.failed(provider, failures.CANNOT_START, str(error))
    if finished.timed_out:
        reason = f"no answer within {format_duration(call.timeout)}"
        return Reply("timeout", reason=reason, remedy="Narrow the question, or allow more time.")
    if finished.exit_code is None and stop.is_set():
        return Reply("stopped", reason="stopped before it answered")
    reply = provider.interpret(transcript)
    if reply.status == "answered" and not reply.text.strip():
        return replace(failures.failed(provider, failures.EMPTY), tokens=reply.tokens)
    return reply


def execute(
    launch: Launch,
    call: Call,
    *,
    stop: threading.Event | None = None,
    on_start: Callable[[int], None] | None = None,
) -> process.Finished:
    """Run a program in the call's root, with its output going to the call's scratch folder."""
    stderr = call.scratch / STDERR_FILE
    if stop and launch.is_hopeless:
        stop = _StopOrGiveUp(stop, launch.is_hopeless, stderr)
    return process.run(
        launch.argv,
        cwd=call.root,
        timeout=call.timeout,
        stdin=launch.stdin,
        stdout=call.scratch / STDOUT_FILE,
        stderr=stderr,
        env=launch.env,
        stop=stop,
        on_start=on_start,
    )


def read_transcript(call: Call, finished: process.Finished) -> Transcript:
    """What `execute` left in the scratch folder."""
    stdout, stderr = (
        files.read_tail(call.scratch / name, limits.PROVIDER_OUTPUT_BYTES)
        for name in (STDOUT_FILE, STDERR_FILE)
    )
    return Transcript(finished.exit_code, stdout, stderr)


class _StopOrGiveUp(threading.Event):
    """For polling: set when the caller's event is, or when the log shows that waiting is no use."""

    def __init__(
        self, stop: threading.Event, is_hopeless: Callable[[str], bool], log: Path
    ) -> None:
        super().__init__()
        self._stop = stop
        self._is_hopeless = is_hopeless
        self._log = log

    def is_set(self) -> bool:
        return self._stop.is_set() or self._is_hopeless(files.read_tail(self._log, _WATCHED_BYTES))
