"""`wait-files`."""

from __future__ import annotations

import math

import click

from maestro.blocks import waiting
from maestro.cli.output import Output, prints
from maestro.core import config
from maestro.core import schema as s
from maestro.core.project import Project

_RESULT = s.record(
    {
        "status": s.choice(("ALL_READY", "TIMEOUT", "FAILED")),
        "ready": s.integer(),
        "total": s.integer(),
        "files": s.array(
            s.record(
                {
                    "path": s.text(),
                    "status": s.choice(waiting.STATUSES),
                    "exit_code": s.nullable(s.integer("Read only with --exit-code.")),
                }
            )
        ),
    }
)


def _seconds(
    _context: click.Context, _option: click.Parameter, value: float | None
) -> float | None:
    if value is not None and not 0 <= value < math.inf:
        raise click.BadParameter("must be a number of seconds, 0 or more")
    return value


@click.command("wait-files")
@click.argument("names", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    callback=_seconds,
    help="How long to wait. By default, timeouts.wait_files_ms.",
)
@click.option(
    "--settle",
    default=waiting.SETTLE_SECONDS,
    show_default=True,
    metavar="SECONDS",
    callback=_seconds,
    help="How long a file must stay unchanged.",
)
@click.option("--exit-code", is_flag=True, help="Wait for a last line EXIT_CODE:N; fail unless 0.")
@prints(_RESULT)
def wait_files(
    names: tuple[str, ...], timeout: float | None, settle: float, exit_code: bool
) -> Output:
    """Wait until every FILE is non-empty and has stopped growing.

    The last line is ALL_READY, or with exit 1 TIMEOUT (n/m) or FAILED (n/m): n of m were ready.
    """
    project = Project.find()
    if timeout is None:
        timeout = config.load(project)["timeouts.wait_files_ms"] / 1000
    watched = waiting.wait(
        names, timeout=timeout, settle=settle, for_exit_code=exit_code, on_finish=_announce
    )
    statuses = [file.status for file in watched]
    ready, total = statuses.count(waiting.READY), len(statuses)
    files = [
        {"path": project.relative(file.path), "status": file.status, "exit_code": file.exit_code}
        for file in watched
    ]
    counts = {"ready": ready, "total": total, "files": files}
    if ready == total:
        return Output({"status": "ALL_READY", **counts}, "ALL_READY")
    status = "TIMEOUT" if waiting.WAITING in statuses else "FAILED"
    return Output({"status": status, **counts}, f"{status} ({ready}/{total})", 1)


def _announce(file: waiting.Watched, rank: int, total: int) -> None:
    if not click.get_current_context().params["as_json"]:
        # Skills written for Gran Maestro look for its word for "done".
        outcome = f"FAILED (exit {file.exit_code})" if file.exit_code else "완료"
        click.echo(f"[{rank}/{total}] {file.path.name} {outcome}")
