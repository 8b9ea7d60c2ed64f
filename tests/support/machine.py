"""What tests may know of the machine that they run on."""

import os
import shutil
import sys
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
SCRIPT = REPO / "scripts" / "mst.py"

REAL_HOME = Path.home()
REAL_ENVIRONMENT = dict(os.environ)
TOOLS = Path(os.environ.get("MST_TEST_TOOLS") or REAL_HOME / ".cache" / "mst-test-tools")
"""Where `tests/run` installs the real programs that tests drive."""

_BASE_PATH = [
    Path(sys.executable).parent,
    *(Path(found).parent for name in ("git", "node") if (found := shutil.which(name))),
    Path("/usr/bin"),
    Path("/bin"),
]


def clean_environment(home):
    """An environment that holds none of this machine's settings or credentials."""
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join(dict.fromkeys(map(str, _BASE_PATH))),
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_AUTHOR_NAME": "Test",
        "GIT_AUTHOR_EMAIL": "test@example.com",
        "GIT_COMMITTER_NAME": "Test",
        "GIT_COMMITTER_EMAIL": "test@example.com",
        "MST_TRACEBACK": "1",
    }
