"""Rules for the names of this machine and of its user."""

from __future__ import annotations

import contextlib
import getpass
import platform
import re
from pathlib import Path

from maestro.solutions.scrub.people import COMMON_ACCOUNTS
from maestro.solutions.scrub.rule import HOSTNAME, USER_HOME, USERNAME, Rule, words

# Names that people and machines really have, and that also mean something in an error or in prose.
_ORDINARY = COMMON_ACCOUNTS | words("""
    local host home server client desktop laptop computer machine workstation office work
    main master primary backup prod production staging sandbox container devbox box cloud cluster
    linux windows mac macbook arch archlinux kali nixos raspberrypi code coder data database demo
    shell bash console core base lab media storage gateway proxy router owner operator manager
    support student example sample temp public private github gitlab claude codex gemini
    max min mark will bill pat rob bob art ray may june april august grant frank chase drew hunter
    jack rich sky dean lee page lane long young park song sun moon han white black brown green gray
    king hope joy rose dawn miles chip cliff don sue tab val lib bin sys log job dart swift julia
    error file module path line process memory disk network cache queue index view model shop store
    blog docs mail chat game video project package library tool script task event report monitor
    ada pascal perl crystal jade jasmine mocha django flask spark atlas phoenix titan apollo nova
""")


def rules() -> list[Rule]:
    """This user's home folder wherever it is, and each name that is not an ordinary word."""
    found = []
    # A container's user may have no name or home at all.
    with contextlib.suppress(KeyError, OSError, ImportError):
        found += _named(getpass.getuser(), "user-name", USERNAME)
    with contextlib.suppress(RuntimeError, KeyError):
        if len((home := Path.home()).parts) > 2:
            pattern = rf"(?<![\w.>]){re.escape(str(home))}(?![\w-]|\.\w)"
            found.append(Rule("home-path", pattern, USER_HOME))
    host = platform.node()
    for name in {host, host.partition(".")[0]}:
        found += _named(name, "host-name", HOSTNAME)
    return found


def _named(name: str, kind: str, placeholder: str) -> list[Rule]:
    if len(name) < 3 or name.isdigit() or name.lower().removesuffix(".localdomain") in _ORDINARY:
        return []
    pattern = rf"(?i)(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])"
    return [Rule(kind, pattern, placeholder, (name.lower(),))]
