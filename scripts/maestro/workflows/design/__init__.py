"""Designers work apart; judges score without knowing the lens; code tallies; the user decides."""

from maestro.workflows.design.decision import decide
from maestro.workflows.design.schemas import BRIEF
from maestro.workflows.design.stages import WORKFLOW
from maestro.workflows.design.starting import start

__all__ = ["BRIEF", "WORKFLOW", "decide", "start"]
