"""Open points are settled with the user; then come ordered steps, and an impact that is checked."""

from maestro.workflows.plan.schemas import BRIEF
from maestro.workflows.plan.stages import WORKFLOW
from maestro.workflows.plan.starting import start

__all__ = ["BRIEF", "WORKFLOW", "start"]
