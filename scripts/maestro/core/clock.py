"""Timestamps as they are stored: UTC, `2026-03-26T07:02:22.000Z`."""

from __future__ import annotations

import time
from datetime import datetime, timezone


def now() -> str:
    """The present moment."""
    return stamp(time.time())


def stamp(epoch: float) -> str:
    """The timestamp of a moment given in seconds since the epoch."""
    moment = datetime.fromtimestamp(epoch, timezone.utc)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def epoch(timestamp: str) -> float:
    """Seconds since the epoch. Also reads the `+00:00` form that Gran Maestro writes."""
    moment = datetime.fromisoformat(timestamp.replace("Z", "+00:00"))
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()
