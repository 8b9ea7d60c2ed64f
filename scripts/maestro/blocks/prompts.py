"""Turn a dispatch document into one prompt for each role."""

from __future__ import annotations

from pathlib import Path

from maestro.blocks import dispatch
from maestro.core import files, ids, limits
from maestro.core.config import Config
from maestro.core.documents import Json
from maestro.core.errors import MstError
from maestro.core.project import Project
from maestro.core.root import STATE_DIR
from maestro.core.text import format_size

_FINDING_FORMAT = (
    "Answer under these headings: Symptom, Hypothesis (one to three, most likely first), "
    "Experiment, Result (with the proposed fix), Open Questions. Cite code as file:line. "
    "Keep to {limit} characters."
)


class ReferencedFileError(MstError):
    """A file that the dispatch document names in `field` cannot be read."""

    exit_code = 3

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


def build(project: Project, config: Config, document: Json, sid: str | None) -> list[Json]:
    """The `role`, `filename` and `prompt` of each task."""
    common = document["common"]
    shared = {
        "Topic": common["topic"],
        "Constraints": "\n".join(f"- {item}" for item in common.get("constraints", [])) or "(none)",
        "Reference Context": _read(project, common, "reference_context_file", "common") or "(none)",
    }
    prompts = []
    size = 0
    for index, task in enumerate(document["tasks"]):
        place = f"tasks[{index}]"
        own = {
            "Role": task["role"],
            "Angle": task.get("angle", "").strip(),
            "Ask": _read(project, task, "ask_file", place) if task.get("ask_file") else task["ask"],
            "Answer Format": _answer_format(config, sid),
        }
        if not own["Ask"].strip():
            raise ReferencedFileError(f"{place}.ask_file: {task['ask_file']} is empty", "ask_file")
        sections = (f"## {title}\n{body}" for title, body in {**shared, **own}.items() if body)
        prompt = "\n\n".join(["# MST Dispatch Prompt", *sections])
        if (size := size + len(prompt.encode(errors="replace"))) > limits.PROMPT_BYTES:
            raise MstError(
                f"the prompts are larger than the limit of {format_size(limits.PROMPT_BYTES)}"
            )
        name = dispatch.file_name(task["role"])
        prompts.append({"role": task["role"], "filename": name, "prompt": prompt})
    return prompts


def _answer_format(config: Config, sid: str | None) -> str:
    kind, _ = ids.parse(sid or "") or (None, None)
    limit = config["collaborative_debug.finding_char_limit"]
    return _FINDING_FORMAT.format(limit=limit) if kind == "dbg" else ""


def _read(project: Project, holder: Json, field: str, place: str) -> str:
    if not holder.get(field):
        return ""
    path = Path(holder[field])
    base = project.root if path.parts[:1] == (STATE_DIR,) else project.state_dir
    try:
        return files.read_text(base / path, limits.BRIEF_BYTES).strip("\n")
    except (MstError, ValueError) as error:
        raise ReferencedFileError(f"{place}.{field}: {error}", field) from error
