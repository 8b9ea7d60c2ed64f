"""Mask the machine and the port in a message."""

from __future__ import annotations

import re

_HOST = r"""(?x)
    (?<![\w.]) (?<!ersion\ ) (?<!==) (?: \d{1,3}(?:\.\d{1,3}){3}(?!\.?\d) | localhost\b )
  | <HOSTNAME> | \[::1?\] | (?<![\w:])::1?(?=:\d|[)"])
"""
_PORT = r"""(?x)
    (?: (?<=<host>): | (?<=<host>',\ ) | (?<=\ ):(?=\d\d) | (?i:(?<![a-z])port[\ =:"']{1,3})
      | (?<=[a-z\]])(?<!error)(?<!code)(?<!errno):(?=\d{4}) )
    (?P<port>\d{1,5}) (?!\w|\.\d)
"""

# In a bare "connection refused", only the port says which service is down.
SERVICES = {
    "1433": "mssql|sql server",
    "1521": "oracle|ora-",
    "3306": "mysql|maria",
    "5432": "postgres|psql|psycopg|pg|connection to server",
    "5672": "rabbit|amqp",
    "6379": "redis",
    "9092": "kafka",
    "9200": "elastic",
    "11211": "memcache",
    "27017": "mongo",
}


def mask(message: str) -> str:
    """Addresses become `<host>`. A port goes, unless it alone names a service that is down."""
    message = re.sub(_HOST, "<host>", message)
    return re.sub(_PORT, _port, re.sub(r"(?:<host>/)+(?=<host>)", "", message))


def _port(match: re.Match[str]) -> str:
    service = SERVICES.get(match["port"])
    said = match.string.lower()
    if service and re.search("refused|connect|dial", said) and not re.search(service, said):
        return match[0]
    return "" if match[0].startswith(":") else match[0].removesuffix(match["port"]) + "<n>"
