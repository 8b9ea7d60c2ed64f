"""Independent reviewers raise points; the lead groups them; code tallies, learns and tracks."""

from maestro.workflows.review.schemas import BRIEF
from maestro.workflows.review.stages import WORKFLOW
from maestro.workflows.review.starting import start
from maestro.workflows.review.tracking import has_open_items

__all__ = ["BRIEF", "WORKFLOW", "has_open_items", "start"]
