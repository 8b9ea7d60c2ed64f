"""Find out whether providers would work, without calling a model."""

from __future__ import annotations

import tempfile
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from maestro.core import files
from maestro.core import schema as s
from maestro.core.documents import dump_json
from maestro.core.errors import MstError
from maestro.core.text import format_duration
from maestro.providers import asking, failures
from maestro.providers.base import Call, Health, Launch, Provider, Transcript

_PROBE_SECONDS = 60
_SCHEMA = s.record({"answer": s.string()})


def examine_all(providers: Iterable[Provider], root: Path) -> dict[str, Health]:
    """The health of each provider that is installed, by name. They are probed side by side."""
    installed = [provider for provider in providers if provider.is_installed(root)]
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        try:
            probes = {each.name: pool.submit(_examine, each, root, stop) for each in installed}
            return {name: probe.result() for name, probe in probes.items()}
        finally:
            stop.set()  # so that Ctrl-C does not wait for them


def _examine(provider: Provider, root: Path, stop: threading.Event) -> Health:
    with tempfile.TemporaryDirectory(prefix="mst-doctor-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder)
        prompt_file, schema_file = scratch / "prompt.md", scratch / "schema.json"
        call = Call("doctor", prompt_file, schema_file, root, scratch, None, _PROBE_SECONDS)

        def run(launch: Launch) -> Transcript:
            finished = asking.execute(launch, call, stop=stop)
            if finished.exit_code is None:
                raise MstError(f"it did not respond within {format_duration(call.timeout)}")
            return asking.read_transcript(call, finished)

        try:
            files.write_atomic(prompt_file, "")
            files.write_atomic(schema_file, dump_json(_SCHEMA))
            return provider.examine(call, run)
        except (MstError, OSError) as error:
            return Health(trouble=failures.failed(provider, failures.CANNOT_START, str(error)))
