"""A small project that real pytest and ruff check, and what scripted agents say about it."""

from tests.support.host import claude_host, edit, read
from tests.support.lead import begin, follow, subagents

RUN = ".gran-maestro/verify/VER-001"
INTENT = "Round totals up to whole cents."

IMPORT = "import math\n\n\n"
TOTAL = "def total(cents):\n    return math.ceil(sum(cents))\n"
WRONG_TOTAL = TOTAL.replace("ceil", "floor")
TESTS = "from shop import total\n\n\ndef test_total():\n    assert total([1, 0.5]) == 2\n"
QUERY = "return db.execute(f\"select * from orders where name = '{name}'\")"

NO_FINDINGS = {"findings": []}
REPAIRED = {"tried": "Imported what was missing.", "left": []}


def open_shop(ws, *, lint=False):
    """Commit a healthy project, whose `total` the tests then rewrite."""
    ruff = "[tool.ruff.lint]\nselect = ['F']\n" if lint else ""
    ws.write(
        "pyproject.toml", f"[tool.pytest.ini_options]\naddopts = '-p no:hypothesispytest'\n{ruff}"
    )
    ws.write(".gitignore", "__pycache__\n")
    ws.write("shop.py", "def total(cents):\n    return -(-sum(cents) // 1)\n")
    ws.write("test_shop.py", TESTS)
    ws.commit()


def add_search(ws):
    ws.write("api/orders.py", f"def search(db, name):\n    {QUERY}\n")


def finding(quote=QUERY, file="api/orders.py", **fields):
    evidence = {"file": file, "line": 2, "quote": quote}
    return {"problem": "name reaches the query.", "fix": "Bind it.", "evidence": evidence, **fields}


def findings(*found):
    return {"findings": list(found)}


def analysis(*errors):
    evidence = [{"file": "shop.py", "line": 5, "quote": "return math.floor(sum(cents))"}]
    explained = {"cause": "It rounds down.", "action": "Use math.ceil.", "evidence": evidence}
    return {"errors": dict.fromkeys(errors, explained)}


class Repairer:
    """Subagents for the real Claude Code. The repairer makes the next of `edits` in each round."""

    def __init__(self, ws, *edits, reply=REPAIRED):
        self.prompts = []
        self.results = []
        self._ws, self._edits, self._reply = ws, list(edits), reply

    def play(self, prompt):
        replies = {"repair-*": self._note, "analysis": analysis("E1"), "*": NO_FINDINGS}
        reply = yield from subagents(replies)(prompt)
        if reply is self._reply:
            name, old, new = self._edits.pop(0)
            yield read(self._ws.root / name)
            self.results.append((yield edit(self._ws.root / name, old, new)))
        return reply

    def _note(self, task):
        self.prompts.append(task)
        return self._reply


ADD_IMPORT = ("shop.py", "def total", f"{IMPORT}def total")


def verify_in_claude(ws, subagent, brief, skill="handoff-verify", **options):
    """Run a skill to its last step, and return that with the host's outcome."""
    steps = []

    def lead(skill_text):
        step = yield from begin(skill_text, "handoff-verify", brief)
        steps.append((yield from follow(step, {})))
        return steps[-1]

    with claude_host(ws, subagent=subagent) as host:
        outcome = host.run(f"/mst:{skill}", lead, **options)
    return steps[-1], outcome
