"""The JSON files that mst stores. Each has a schema and a version, and keeps unknown keys."""

from __future__ import annotations

from pathlib import Path

from maestro.core import files, limits, validation
from maestro.core.documents import ROOT, Json, dump_json, parse_json
from maestro.core.errors import InvalidDocumentError, MstError, Problem
from maestro.core.project import Project
from maestro.core.schema import Schema, integer

SCHEMA_VERSION = 1

FORMATS: dict[str, Format] = {}
"""Every format defined by the modules imported so far, by name."""


class Format:
    """One kind of stored file. To change one, hold its `Project.lock` from `read` to `write`."""

    def __init__(self, name: str, schema: Schema) -> None:
        version = integer("The format's version; 1 where it is missing.", minimum=1)
        self.name = name
        self.schema = {**schema, "properties": {"schema_version": version, **schema["properties"]}}
        FORMATS[name] = self

    def read(self, path: Path, *, validate: bool = True) -> Json:
        """The stored document. Skip validation only where its import time would be felt."""
        document = parse_json(files.read_text(path, limits.RECORD_BYTES), str(path))
        if not isinstance(document, dict):
            raise InvalidDocumentError(str(path), [Problem(ROOT, "must be an object")])
        version = document.get("schema_version", SCHEMA_VERSION)
        if isinstance(version, int) and version > SCHEMA_VERSION:
            raise MstError(f"{path} has format version {version}; update mst to open it")
        if validate and (found := validation.problems(document, self.schema)):
            raise InvalidDocumentError(str(path), found)
        return document

    def write(self, project: Project, path: Path, document: Json) -> None:
        """Store `document` in one step."""
        project.write(path, dump_json({"schema_version": SCHEMA_VERSION, **document}))
