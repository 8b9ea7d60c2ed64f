"""A small project with a planted bug, and what models might say about it."""

import re

from maestro.core.config import merge

SESSION = ".gran-maestro/debug/DBG-001/session.json"
ISSUE = "login sometimes returns 401"

AUTH = """\
import time

TOKEN_LIFETIME_SECONDS = 3600


def issue_token(user, now=None):
    issued = time.time() if now is None else now
    return {"user": user, "issued": round(issued)}


def status_for(token, now=None):
    age = (time.time() if now is None else now) - token["issued"]
    return 200 if 0 <= age < TOKEN_LIFETIME_SECONDS else 401
"""

ROUNDING = {"file": "auth.py", "line": 8, "quote": '"issued": round(issued)}'}
RANGE_CHECK = {"file": "auth.py", "line": 13, "quote": "0 <= age < TOKEN_LIFETIME_SECONDS"}
INVENTED = {"file": "auth.py", "line": 9, "quote": "if token.expired(): raise Unauthorized()"}


def plant(ws):
    ws.write("auth.py", AUTH)
    ws.commit("Issue tokens with whole-second times")


def finding(*evidence, **fields):
    statement = "round() can put the issue time in the future, so the age is negative."
    return {
        "symptom": "About half of all logins get 401 at once.",
        "hypotheses": [{"statement": statement, "evidence": list(evidence)}],
        "experiment": "Read issue_token and status_for.",
        "result": "A token issued at 10.6 s is dated 11 s.",
        "proposed_fix": "Use int() instead of round().",
        "open_questions": [],
        **fields,
    }


def synthesis(*hypotheses, **fields):
    cause = {
        "title": "Tokens are dated in the future",
        "explanation": "round() rounds up half of the time, and a negative age is refused.",
        "hypotheses": list(hypotheses),
        "dissent": [],
    }
    fix = {"priority": "P0", "change": "Round the issue time down.", "files": ["auth.py"]}
    return {"causes": [cause], "fixes": [fix], "open_questions": [], **fields}


def merge_all(prompt):
    """A synthesis that puts every hypothesis in its prompt under one cause."""
    return synthesis(*re.findall(r"^Hypothesis (\S+#\d):", prompt, re.MULTILINE))


def panel(*, settings=None, **seats):
    """Settings for a roster of just these scripted providers, such as `one=1, two=2`."""
    return merge({"debug": {"agents": {"codex": 0, "gemini": 0, **seats}}}, settings or {})
