"""A pytest plugin that keeps the JUnit report of every run within one declared command.

It is loaded by the project's own Python, so it imports nothing of mst.
"""

import os
import shutil
import tempfile

# Taken out of the environment, so that a pytest started by a test is not counted as the project's.
_REPORTS = os.environ.pop("MST_PYTEST_REPORTS", None)


def pytest_unconfigure(config):  # type: ignore[no-untyped-def]
    report = getattr(config.option, "xmlpath", None)
    if _REPORTS and report and os.path.exists(report):
        folder = tempfile.mkdtemp(prefix="run-", dir=_REPORTS)
        shutil.copy(report, os.path.join(folder, "junit.xml"))
        with open(os.path.join(folder, "rootdir"), "wb") as file:
            file.write(os.fsencode(str(config.rootdir)))
