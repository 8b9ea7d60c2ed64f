import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.machine import REPO
from tests.support.workspace import Workspace


@pytest.fixture
def release(tmp_path, home):
    """A git repository of this checkout as it stands, committed or not."""
    published = Workspace(tmp_path / "published" / "mst.git", home)
    listing = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = published.git("-c", "safe.directory=*", "-C", REPO, *listing).strip("\0").split("\0")
    for name in filter(lambda name: (REPO / name).exists(), names):
        (published.root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(REPO / name, published.root / name, follow_symlinks=False)
    published.git("init", "--quiet", "--initial-branch=main")
    published.commit("Release")
    return published


@pytest.fixture
def release_url(release):
    """Where that repository is served on loopback. Claude Code refuses a `file:` URL."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _GitHandler) as server:
        server.release = release
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{release.root.name}"
        server.shutdown()


class _GitHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, _, query = self.path.partition("?")
        request = {
            "GIT_PROJECT_ROOT": str(self.server.release.root.parent),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        response = subprocess.check_output(
            ["git", "http-backend"],
            env={**self.server.release.env, **request},
            input=self.rfile.read(int(self.headers.get("Content-Length", 0))),
        )
        status = response[8:11] if response.startswith(b"Status: ") else b"200"
        self.wfile.write(b"HTTP/1.0 " + status + b" git\r\n" + response)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *_):
        pass
