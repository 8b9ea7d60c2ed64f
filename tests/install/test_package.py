"""mst as a Python package, which brings the `mst` command."""

import zipfile

from maestro import __version__
from tests.install.main_job import debug
from tests.support import planted_bug
from tests.support.newcomer import NEWEST, OLDEST, UV, Newcomer


def pip_install(user, source):
    """Install into a new virtual environment, and put its `mst` on the PATH."""
    folder = user.ws.home / "venv"
    user.run("-m", "venv", "--without-pip", folder, program=["python3"])
    pip = ["python3", "-m", "pip", "--python", folder / "bin" / "python"]
    user.run("install", "--no-compile", source, program=pip)
    user.add_program("mst", folder / "bin" / "mst")


def test_a_wheel_holds_the_whole_program_and_runs_the_main_job(ws, release):
    user = Newcomer(ws, OLDEST, uv=False)
    user.run("build", "--wheel", program=[UV], cwd=release.root)
    [wheel] = release.root.glob(f"dist/mst-{__version__}-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    sources = release.git("ls-files", "scripts/maestro", "agents").splitlines()
    assert packed == {f"maestro/{name.removeprefix('scripts/maestro/')}" for name in sources}

    pip_install(user, wheel)
    planted_bug.plant(ws)
    debug(user, program=["mst"])
    assert user.run("hook", "Stop", program=["mst"], stdin=b"not JSON").out == ""
    assert not user.cache.exists()


def test_pip_installs_from_a_git_url(ws, release):
    user = Newcomer(ws, NEWEST, uv=False)
    pip_install(user, f"git+{release.root.as_uri()}")
    planted_bug.plant(ws)
    debug(user, program=["mst"], env={"LC_ALL": "C"})
