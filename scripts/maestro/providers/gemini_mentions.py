"""Keep Gemini from expanding `@word` in a prompt.

It pastes in any file that has `word` in its path, and then respaces the text at every other `@`.
Only a backslash stops it, and that reaches the model, so a word that names nothing is left alone.
"""

from __future__ import annotations

import itertools
import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from maestro.core import git

_NOTE = (
    "\n\n(In transit, one backslash was put before each @ above that could name a file. "
    "Read and quote the text without it.)\n"
)

# Each `@` is looked at, even inside another's word, since escaping that one would expose it.
_MENTION = re.compile(r"""(?<!\\)@(?=("[^"\n\r]*"|[^ \t\n\r,;!?()\[\]{}"'`]{1,256}))""")
_LINE_SUFFIX = re.compile(r"(?<=.)(:[0-9]|#L?[0-9]).*", re.IGNORECASE)
_UNCLEAR = re.compile(r'["\\\s]|^.{256}')
"""We cannot tell what Gemini looks for in a word that it unquotes or cuts, or that we cut."""
_AGENTS = ("codebase_investigator", "cli_help", "generalist", "browser_agent")
_NOT_SEARCHED = {".git", "node_modules"}
_MOST_MENTIONS = 100
"""Gemini searches the whole project once for each that is left."""
_MOST_FILES = 200_000


def escape(prompt: str, root: Path) -> str:
    """The prompt as Gemini must be given it in the project at `root`."""
    mentions = itertools.islice(_MENTION.finditer(prompt), _MOST_MENTIONS + 1)
    words = [match[1] for match in mentions]
    harmless = _harmless(set(words), root) if 0 < len(words) <= _MOST_MENTIONS else set()
    escaped = _MENTION.sub(lambda match: "@" if match[1] in harmless else "\\@", prompt)
    return prompt if escaped == prompt else escaped + _NOTE


def _harmless(words: set[str], root: Path) -> set[str]:
    paths = list(itertools.islice(_paths(root), _MOST_FILES))
    if len(paths) == _MOST_FILES:
        return set()
    agents = {*_AGENTS, *(path.stem for path in Path.home().glob(".gemini/agents/*.md"))}
    listing = _folded("\n".join(paths))

    def names_something(word: str) -> bool:
        name = posixpath.normpath(_LINE_SUFFIX.sub("", word).rstrip("."))
        exists = any(os.path.lexists(root / spelling) for spelling in (word, name))
        return exists or name in agents or _folded(name) in listing

    return {word for word in words if not _UNCLEAR.search(word) and not names_something(word)}


def _paths(root: Path) -> Iterator[str]:
    """Every file that Gemini's search could find. It heeds `.gitignore`, but not git's config."""
    options = ("-z", "--cached", "--others", "--exclude-per-directory=.gitignore")
    listed = git.ask(root, "ls-files", *options)
    for entry in ["."] if listed is None else filter(None, listed.split("\0")):
        yield entry
        # Git lists a submodule, or a repository inside this one, as one entry.
        for folder, folders, names in os.walk(root / entry):
            folders[:] = set(folders) - _NOT_SEARCHED
            inside = Path(folder).relative_to(root).as_posix()
            yield from (f"{inside}/{name}" for name in names)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
