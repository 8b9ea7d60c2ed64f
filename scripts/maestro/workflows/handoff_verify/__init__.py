"""The checks grade, an agent repairs what is mechanical, and reviewers read the result."""

from maestro.workflows.handoff_verify.schemas import BRIEF
from maestro.workflows.handoff_verify.stages import WORKFLOW
from maestro.workflows.handoff_verify.starting import start

__all__ = ["BRIEF", "WORKFLOW", "start"]
