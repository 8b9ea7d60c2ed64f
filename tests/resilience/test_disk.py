import os
import subprocess
import sys

import pytest

from tests.support import scenarios
from tests.support.machine import REAL_ENVIRONMENT, REPO


@pytest.mark.parametrize("name", scenarios.NAMES)
def test_a_full_or_read_only_disk_is_named_and_the_run_resumes_afterwards(tmp_path, name):
    own_mounts = ["unshare", "--map-root-user", "--mount"]
    argv = [*own_mounts, sys.executable, "-m", "tests.resilience.on_a_small_disk", tmp_path, name]
    env = {**REAL_ENVIRONMENT, "PYTHONPATH": os.pathsep.join([str(REPO), str(REPO / "scripts")])}

    done = subprocess.run(argv, env=env, capture_output=True, text=True, check=False)

    assert done.returncode == 0, done.stdout + done.stderr
