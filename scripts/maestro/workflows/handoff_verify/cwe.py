"""The weaknesses that a security review looks for. The list sets their severity, never a model."""

from __future__ import annotations

from typing import NamedTuple


class Weakness(NamedTuple):
    severity: str
    name: str


CREDENTIALS = "CWE-798"

WEAKNESSES = {
    "CWE-89": Weakness("critical", "SQL injection"),
    "CWE-79": Weakness("critical", "cross-site scripting"),
    "CWE-78": Weakness("critical", "OS command injection"),
    "CWE-77": Weakness("critical", "command injection"),
    CREDENTIALS: Weakness("critical", "hard-coded credentials"),
    "CWE-22": Weakness("high", "path traversal"),
    "CWE-352": Weakness("high", "cross-site request forgery"),
    "CWE-287": Weakness("high", "improper authentication"),
    "CWE-862": Weakness("high", "missing authorization"),
    "CWE-502": Weakness("high", "deserialization or evaluation of untrusted data"),
    "CWE-918": Weakness("high", "server-side request forgery"),
    "CWE-434": Weakness("high", "unrestricted upload"),
    "CWE-269": Weakness("high", "privilege escalation"),
    "CWE-200": Weakness("medium", "secrets or personal data in logs or responses"),
    "CWE-20": Weakness("medium", "missing input validation"),
    "CWE-327": Weakness("medium", "weak cryptography"),
    "CWE-276": Weakness("medium", "loose permissions or wildcard CORS"),
}
