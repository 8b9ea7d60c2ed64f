"""The files that a command names, and the scripts behind one that names none, like `npm test`."""

from __future__ import annotations

import itertools
import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path, PurePath

from maestro.checks.proof import parts
from maestro.checks.proof.trials import Command
from maestro.checks.sources import Sources, dig, is_within, join, lineage
from maestro.checks.toolchains import makefile

_SHELL = re.compile(r"(ba|da|z|k)?sh|pwsh|powershell|cmd")
_INTERPRETER = re.compile(rf"{_SHELL.pattern}|python[\d.]*|node|tsx|ts-node|bun|ruby|perl|php")
_PACKAGE_MANAGERS = frozenset({"npm", "pnpm", "yarn", "bun", "npm-run-all", "run-s", "run-p"})
_TASK_FILES = {
    "just": ("justfile", "Justfile"),
    "task": ("Taskfile.yml", "Taskfile.yaml"),
    "tox": ("tox.ini",),
    "nox": ("noxfile.py",),
    "rake": ("Rakefile",),
}
_INSTALLED = frozenset({"node_modules", "site-packages", ".venv", "venv"})
_SELECTOR = re.compile(r"::.*|(:\d+)+$")


def scripts(sources: Sources, command: Command) -> list[str]:
    """The package scripts, recipes and task files that the command leads to, as text."""
    found: list[str] = []
    lines = [_command_words(command.argv)]
    for words in lines:
        for script in _called_by(sources, command.folder, words):
            if script and script not in found:
                found.append(script)
                lines.append(_words(script))
    return found


def named_files(sources: Sources, command: Command) -> list[str]:
    """Each file on the command line, and each that its scripts execute."""
    words = _command_words(command.argv)
    for script in scripts(sources, command):
        words += _executed(script)
    return _files(sources, command.folder, words)


def mentioned_tests(sources: Sources, command: Command, written: Collection[str]) -> list[str]:
    """The tests, and the `written` files, that the command or a script of it mentions at all."""
    texts = scripts(sources, command)
    texts += [
        sources.text(f) for f in named_files(sources, command) if f.endswith((".sh", ".bash"))
    ]
    words = [*_command_words(command.argv), *(word for text in texts for word in _words(text))]
    words += [word.replace(".", "/") + ".py" for word in words]  # `-m tests.test_cart`
    found = _files(sources, command.folder, words)
    return [path for path in found if path in written or parts.belongs_to_tests(path)]


def given_files(sources: Sources, folder: str, name: str) -> list[str]:
    """The files that one `--test` stands for: itself, or all that a folder holds."""
    path = _spelled(sources, folder, name)
    if os.path.isdir(sources.root / path):
        return [file for file in sources.names if is_within(file, path) and sources.exists(file)]
    return [path] if os.path.isfile(sources.root / path) else []


def _called_by(sources: Sources, folder: str, words: Sequence[str]) -> Iterator[str]:
    programs = set(map(_program, words))
    folders = _folders(sources, folder, words)
    if programs & _PACKAGE_MANAGERS:
        names = ["test" if word in ("t", "tst") else word for word in words]
        for place in folders:
            manifests = (join(up, "package.json") for up in lineage(place))
            manifest = sources.json(next(filter(sources.exists, manifests), "package.json"))
            for name in (prefix + name for name in names for prefix in ("pre", "", "post")):
                yield str(dig(manifest, "scripts", name) or "")
    if programs & {"make", "gmake"}:
        for text in (sources.text(join(place, n)) for place in folders for n in makefile.NAMES):
            rules = makefile.Makefile(text)
            yield from [rules.script(word) for word in words if word in rules] or [text]
    for program in sorted(programs & _TASK_FILES.keys()):
        yield from (sources.text(join(folder, name)) for name in _TASK_FILES[program])


def _executed(script: str) -> Iterator[str]:
    """A recipe also names the sources that it builds, so only what it runs is taken."""
    for line in re.split(r"&&|\|\||[;|\n]", script):
        words = [word for word in _words(line.lstrip("@-+ \t")) if not re.match(r"-|\w+=", word)]
        if words and _INTERPRETER.fullmatch(_program(words[0])):
            yield from words[:2]
        elif words and (words[1:] or words[0].startswith("./") or words[0].endswith(".sh")):
            yield words[0]  # any other path that stands alone is a prerequisite


def _files(sources: Sources, folder: str, words: Sequence[str]) -> list[str]:
    names = [name for word in words for name in (word, word.partition("=")[2]) if name]
    paths = (
        _spelled(sources, place, name)
        for place in _folders(sources, folder, words)
        for name in names
    )
    return [path for path in dict.fromkeys(paths) if _is_written_by_hand(sources.root, path)]


def _folders(sources: Sources, folder: str, words: Sequence[str]) -> list[str]:
    """Where the command starts, and each folder that it says to go to."""
    moves = ("cd", "-C", "--prefix", "--dir", "--cwd", "--directory", "-w", "--workspace")
    targets = (to for word, to in itertools.pairwise(words) if word in moves)
    places = (_spelled(sources, folder, to) for to in targets)
    return [folder, *(p for p in places if not os.path.isabs(p) and sources.exists(p))]


def _spelled(sources: Sources, folder: str, name: str) -> str:
    path = os.path.normpath(sources.root / folder / _SELECTOR.sub("", name))
    return sources.project.relative(Path(os.path.realpath(os.path.dirname(path)), Path(path).name))


def _is_written_by_hand(root: Path, path: str) -> bool:
    """Not an installed tool, and not a program that a build makes anew."""
    place = PurePath(path)
    is_tool = place.is_absolute() and place.parent.name in ("bin", "sbin", "Scripts")
    if is_tool or not _INSTALLED.isdisjoint(place.parts) or not os.path.isfile(root / path):
        return False
    try:
        with (root / path).open("rb") as file:
            return not (b"\0" in file.read(1024) and os.access(root / path, os.X_OK))
    except OSError:
        return False


def _command_words(argv: Sequence[str]) -> list[str]:
    has_shell = any(_SHELL.fullmatch(_program(word)) for word in argv)
    return [*argv, *(word for argument in argv if has_shell for word in _words(argument))]


def _words(script: str) -> list[str]:
    lexer = shlex.shlex(script.replace("\0", " "), posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        return [word.lstrip("@") for word in lexer]
    except ValueError:
        return script.replace("\0", " ").split()


def _program(word: str) -> str:
    return re.sub(r"\.(exe|cmd)$", "", os.path.basename(word))
