"""How deep a review goes: who is asked, and in which phases."""

from __future__ import annotations

from typing import NamedTuple

PAPER_REVIEWER = "paper-reviewer"

DIVERGERS = {
    "exploratory-connector": "What does this connect to?",
    "emergent-advocate": "What does it make possible?",
}
CRITICS = {
    "critical-analyst": "When does the premise fail?",
    "pragmatic-builder": "What must hold for it to work?",
}
PAPER_SEATS = {
    "method": "Can the method answer the question that the paper asks?",
    "evidence": "Do the results support the claims?",
    "novelty": "What is new here, measured against earlier work?",
    "clarity": "Could a reader follow it, and repeat it?",
}
QUESTIONS = {**DIVERGERS, **CRITICS, **PAPER_SEATS}
"""Every seat, and what it asks of the target."""


class Depth(NamedTuple):
    """`openers` read the target first; `critics` then challenge their claims."""

    suits: str
    openers: tuple[str, ...]
    critics: tuple[str, ...] = ()
    is_thorough: bool = False
    """Authors respond to the challenges, and an orchestrator synthesis follows."""

    @property
    def seats(self) -> tuple[str, ...]:
        return self.openers + self.critics


DEPTHS = {
    "low": Depth("one decision or setting", ("pragmatic-builder",)),
    "medium": Depth("one ordinary document or change, or research", (*CRITICS,)),
    "high": Depth("an architecture, a design or an initiative", (*DIVERGERS,), (*CRITICS,)),
    "very-high": Depth("a design across projects", (*DIVERGERS,), (*CRITICS,), is_thorough=True),
    "domain": Depth("an academic paper", (*PAPER_SEATS,)),
}
CHEAP = ("low", "medium")
USUAL, FULL, PAPER = "medium", "very-high", "domain"


def persona(seat: str) -> str:
    """The agent that takes a seat."""
    return PAPER_REVIEWER if seat in PAPER_SEATS else seat
