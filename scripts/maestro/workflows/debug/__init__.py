"""Several investigators look for a bug's cause; the lead merges; code weighs the evidence."""

from maestro.workflows.debug.schemas import BRIEF
from maestro.workflows.debug.stages import WORKFLOW
from maestro.workflows.debug.starting import reopen, start

__all__ = ["BRIEF", "WORKFLOW", "reopen", "start"]
