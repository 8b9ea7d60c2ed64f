"""One rich handoff-verify run, for the tests and benchmarks that need a run of every workflow."""

from tests.support.seats import ScriptedSeats, Turn
from tests.workflows.handoff_verify import shop


def prepare(ws):
    shop.open_shop(ws, lint=True)
    ws.write("shop.py", f"import os\n{shop.IMPORT}{shop.TOTAL}")
    ws.write("api/receipts.py", "def receipt(name):\n    return open(f'receipts/{name}').read()\n")
    opened = {"file": "api/receipts.py", "quote": "return open(f'receipts/{name}').read()"}
    leak = shop.finding(
        **opened, severity="minor", problem="The file is never closed.", fix="Use `with`."
    )
    invented = shop.finding(
        "total = round(cents / 100)", "shop.py", severity="major", problem="Cents are lost."
    )
    traversal = shop.finding(
        **opened,
        cwe="CWE-22",
        problem="A name with `../` reads any file.",
        fix="Resolve the path, and refuse one outside receipts/.",
    )
    script = {
        "review": Turn(shop.findings(leak, invented), sleep=0.2),
        "security": Turn(shop.findings(traversal), sleep=0.1),
    }
    ScriptedSeats(ws, script)
    return ["handoff-verify", shop.INTENT, "--security"]


def lead_calls(ws):
    """One round of repair, then the review."""
    shop.open_shop(ws)
    ws.write("shop.py", shop.TOTAL)
    agents = shop.Repairer(ws, shop.ADD_IMPORT)
    brief = {"intent": shop.INTENT}
    _, outcome = shop.verify_in_claude(ws, agents.play, brief, allowed_tools=["Edit"])
    return len(outcome.calls)
