"""A provider command that stands in for a model. `tests.support.seats` sets it up."""

import fnmatch
import json
import os
import subprocess
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])
key = os.environ["MST_TASK"]
prompt = sys.stdin.buffer.read()
earlier = len(list(folder.glob(f"{key}@*.md")))
(folder / f"{key}@{earlier + 1}.md").write_bytes(prompt)

script = json.loads((folder / "script.json").read_text(encoding="utf-8"))
turns = next(turns for pattern, turns in script.items() if fnmatch.fnmatch(key, pattern))
turn = turns[min(earlier, len(turns) - 1)]

for name, content in turn["write"].items():
    Path(name).write_text(content, encoding="utf-8")
if turn["daemon"]:
    subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"], start_new_session=True)
time.sleep(turn["sleep"])
while turn["until"] and not (folder / turn["until"]).exists():
    time.sleep(0.02)
reply = turn["reply"]
sys.stdout.buffer.write((reply if isinstance(reply, str) else json.dumps(reply)).encode())
sys.exit(turn["exit"])
