"""A disposable index of the solution files, brought up to date each time that it is asked.

It lies in the user's cache folder, where no repository can supply it and no read-only project
can prevent it. Whatever goes wrong with it costs time, never an answer.
"""

from __future__ import annotations

import hashlib
import math
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from maestro import __version__
from maestro.core.config import Config
from maestro.core.errors import MstError
from maestro.core.project import Project
from maestro.solutions import entry, folders, markdown, words
from maestro.solutions.signature import error_part, is_generic, signature

T = TypeVar("T")

CACHED_FROM = 25
"""A store with fewer files is read afresh, and leaves no cache behind."""

_BATCH = 250
_BUSY_SECONDS = 10
_CLOSEST = 30
_ERROR_CHARS = 500
_COARSEST_FILE_TIME = 2.0
_TABLES = """
CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path BLOB UNIQUE, stamp, trouble);
CREATE TABLE IF NOT EXISTS cards (id INTEGER PRIMARY KEY, signature, title, words);
CREATE TABLE IF NOT EXISTS errors (id, signature, phrase, generic, PRIMARY KEY (id, signature));
CREATE TABLE IF NOT EXISTS postings (word, id, PRIMARY KEY (word, id)) WITHOUT ROWID;
"""
_EDITION = zlib.crc32(f"{__version__}{_TABLES}".encode()) >> 1


class KnownError(NamedTuple):
    """A signature that a solution answers to, with its `words.phrase`."""

    path: str
    signature: str
    phrase: str
    generic: bool


class Card(NamedTuple):
    """The key words of a solution's title, and those of all its text."""

    path: str
    signature: str
    title: set[str]
    words: set[str]


class Index:
    """The questions that the index answers."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def unreadable(self) -> list[tuple[str, str]]:
        """Each file that holds no solution, and why."""
        rows = self._database.execute("SELECT path, trouble FROM files WHERE trouble NOT NULL")
        return sorted((os.fsdecode(path), trouble) for path, trouble in rows)

    def errors(self) -> list[KnownError]:
        """Every error that has a solution."""
        rows = self._database.execute(
            "SELECT path, signature, phrase, generic FROM errors JOIN files USING (id)"
        )
        return [KnownError(os.fsdecode(path), *rest) for path, *rest in rows]

    def rarity(self, keywords: Iterable[str]) -> dict[str, float]:
        """A weight for each word: the fewer solutions use it, the more it says."""
        (total,) = self._database.execute("SELECT count(*) FROM cards").fetchone()
        query = "SELECT count(*) FROM postings WHERE word = ?"
        uses = {word: self._database.execute(query, [word]).fetchone()[0] for word in keywords}
        return {word: math.log(2 + total / max(count, 1)) for word, count in uses.items()}

    def closest(self, weights: Mapping[str, float]) -> list[Card]:
        """The solutions that hold the greatest weight of these words."""
        heaviest = sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:100]
        if not heaviest:
            return []
        rows = self._database.execute(
            f"""WITH asked (word, weight) AS (VALUES {", ".join(["(?, ?)"] * len(heaviest))})
            SELECT path, signature, title, words FROM (
                SELECT id FROM asked JOIN postings USING (word)
                GROUP BY id ORDER BY sum(weight) DESC LIMIT {_CLOSEST}
            ) JOIN cards USING (id) JOIN files USING (id)""",
            [value for item in heaviest for value in item],
        )
        return [
            Card(os.fsdecode(path), error, set(title.split()), set(every.split()))
            for path, error, title, every in rows
        ]


def consult(
    project: Project, config: Config, question: Callable[[Index], T], seconds: float = math.inf
) -> T | None:
    """The answer to `question` from the files as they are now. None if there are no files.

    Files that have not been read after `seconds` are left out, and read by the next call.
    """
    deadline = time.monotonic() + seconds
    found = folders.scan(project, config)
    if not found:
        return None

    def ask(place: str | Path) -> T:
        with closing(sqlite3.connect(place, timeout=_BUSY_SECONDS)) as database:
            _refresh(database, project, found, deadline)
            return question(Index(database))

    if len(found) >= CACHED_FROM:
        cache = cache_path(project)
        for _attempt in range(2):
            try:
                cache.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                return ask(cache)
            except (sqlite3.Error, OSError, UnicodeError):
                with suppress(OSError):
                    cache.unlink()
    return ask(":memory:")


def cache_path(project: Project) -> Path:
    """The file that holds this project's index."""
    import platformdirs

    name = hashlib.sha256(os.fsencode(project.root)).hexdigest()[:24]
    return platformdirs.user_cache_path("mst", appauthor=False) / "solutions" / f"{name}.sqlite"


def _refresh(
    database: sqlite3.Connection,
    project: Project,
    found: Mapping[str, os.stat_result],
    deadline: float,
) -> None:
    database.execute("PRAGMA synchronous = OFF")
    (edition,) = database.execute("PRAGMA user_version").fetchone()
    if not edition:
        database.executescript(f"BEGIN IMMEDIATE; {_TABLES} PRAGMA user_version={_EDITION}; COMMIT")
    elif edition != _EDITION:
        raise sqlite3.DatabaseError("another release wrote this index")
    settled = time.time() - _COARSEST_FILE_TIME
    stamps = {os.fsencode(path): _stamp(status, settled) for path, status in found.items()}
    indexed = dict(database.execute("SELECT path, stamp FROM files"))
    changed = [path for path, stamp in stamps.items() if not stamp or indexed.get(path) != stamp]
    # All that is out of date goes first, so that a half-built index knows less but nothing false.
    if outdated := [
        path for path, stamp in indexed.items() if not stamp or stamps.get(path) != stamp
    ]:
        with database:
            database.execute("BEGIN IMMEDIATE")
            for path in outdated:
                _forget(database, path)
    for start in range(0, len(changed), _BATCH):
        with database:
            database.execute("BEGIN IMMEDIATE")
            for path in changed[start : start + _BATCH]:
                _forget(database, path)  # another process may have added it meanwhile
                _add(database, project, path, stamps[path])
        if time.monotonic() > deadline:
            break


def _stamp(status: os.stat_result, settled: float) -> str:
    """What changes when a file does. Empty while another edit could still get the same time."""
    if settled < status.st_mtime < settled + 2 * _COARSEST_FILE_TIME:
        return ""
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def _forget(database: sqlite3.Connection, path: bytes) -> None:
    query = "SELECT id, ifnull(words, '') FROM files LEFT JOIN cards USING (id) WHERE path = ?"
    for number, every in database.execute(query, [path]).fetchall():
        postings = [(word, number) for word in every.split()]
        database.executemany("DELETE FROM postings WHERE word = ? AND id = ?", postings)
        for table in ("files", "cards", "errors"):
            database.execute(f"DELETE FROM {table} WHERE id = ?", [number])


def _add(database: sqlite3.Connection, project: Project, path: bytes, stamp: str) -> None:
    add_file = "INSERT INTO files VALUES (NULL, ?, ?, ?)"
    try:
        solution = entry.read(project.root / os.fsdecode(path))
    except MstError as error:
        database.execute(add_file, [path, stamp, str(error).encode(errors="replace").decode()])
        return
    number = database.execute(add_file, [path, stamp, None]).lastrowid
    output = markdown.first_code_block(solution.problem)
    texts = [solution.title, solution.signature, markdown.prose(solution.problem)]
    texts += [*solution.symptoms, solution.root_cause, solution.fix, solution.prevention]
    # People name the tool, which often only the tag or the lines around the error do.
    texts += [solution.stack, output[:_ERROR_CHARS]]
    every = words.keywords_with_parts("\n".join(texts))
    card = [number, solution.signature, " ".join(words.keywords(solution.title)), " ".join(every)]
    database.execute("INSERT INTO cards VALUES (?, ?, ?, ?)", card)
    database.executemany("INSERT INTO postings VALUES (?, ?)", [(word, number) for word in every])
    errors = [
        (number, found, words.phrase(found), is_generic(found))
        for found in _signatures(solution, output)
    ]
    database.executemany("INSERT INTO errors VALUES (?, ?, ?, ?)", errors)


def _signatures(solution: entry.Entry, error: str) -> set[str]:
    """The stored signature and today's, which differ if a person or an older release wrote it."""
    found = {signature(text, solution.root_cause) for text in [error, *solution.symptoms] if text}
    if solution.signature and solution.signature not in found:
        found |= {
            solution.signature,
            signature(error_part(solution.signature), solution.root_cause),
        }
    return {*found, *map(error_part, found)} - {""}
