"""Secrets that are known by their place: in a header, an address, a command or a statement."""

from __future__ import annotations

import re
from collections.abc import Iterator

from maestro.solutions.scrub import shapes
from maestro.solutions.scrub.rule import START, Finding, Rule, words

_ARGUMENT = r"""(?P<q>["'])?(?P<it>(?(q)[^"'\n]{1,200}|[^\s"'`-][^\s"'`]*))"""
_SAME_COMMAND = r"\b[^\n|;&]{0,200}? "
_COOKIE_ATTRIBUTES = words("path domain expires max-age samesite priority version comment")


def _is_value(match: re.Match[str]) -> bool:
    return not shapes.is_stand_in(match["it"])


def _is_no_word(match: re.Match[str]) -> bool:
    value = match["it"]
    return _is_value(match) and not shapes.is_wordy(value) and not shapes.is_code(value)


def _is_random(match: re.Match[str]) -> bool:
    return shapes.is_random(match["it"], 12)


def _flag(programs: str, flag: str) -> Rule:
    """A short flag, which means a password only to these programs."""
    pattern = rf"\b(?:{programs}){_SAME_COMMAND}{flag}{_ARGUMENT}"
    return Rule("password", pattern, hints=tuple(programs.split("|")), when=_is_value)


RULES = (
    Rule(
        "authorization",
        r"""(?i)authorization[\\"'\]]{0,4}[ \t]{0,4}(?:=>|[:=,])[ \t\\"'\[]{0,8}"""
        r"(?:[a-z][\w-]{1,15} {1,4}(?=[\w+/<$*{]))?(?P<it>[\w.~+/=:|%-]{6,})",
        hints=("authorization",),
        when=_is_no_word,
    ),
    Rule(
        "authorization",
        START + r"(?i:bearer)(?: {1,4}|%20)(?P<it>[\w.~+/=|-]{8,})",
        hints=("bearer",),
        when=_is_no_word,
    ),
    Rule("authorization", r"\bBasic (?P<it>[A-Za-z0-9+/=]+)", hints=("basic ",), when=_is_random),
    # scheme://user:password@host. The password may hold `@` or `/`, and the user may be empty.
    Rule(
        "password",
        r"""://[^\s:/"']{0,100}:(?!\d{1,5}[/?,])(?P<it>[^\s"'/]{1,2000}|[^\s"'@]{1,200})@(?=[\w<\[$/{])""",
        hints=("@",),
        when=_is_value,
    ),
    Rule("token", r"://(?P<it>[\w%.~-]{12,2000})(?::[\w-]{0,20})?@", hints=("@",), when=_is_random),
    # Go's MySQL driver, and Oracle.
    Rule(
        "password",
        r"\w:(?P<it>[^\s:]{1,200})@(?:tcp|unix)\(",
        hints=("@tcp(", "@unix("),
        when=_is_value,
    ),
    Rule(
        "password",
        r"(?:thin:|sqlplus )\w{1,40}/(?P<it>[^\s@]{1,200})@",
        hints=("thin:", "sqlplus"),
        when=_is_value,
    ),
    Rule(
        "token",
        r"(?i)[?&](?:(?:access_|api_|auth_)?token|api_?key)=(?P<it>[\w.~%+/=-]+)",
        hints=("token=", "key="),
    ),
    Rule("token", r"[?&](?:code|appid|ticket)=(?P<it>[\w.~%+/=-]+)", hints=("?",), when=_is_random),
    Rule(
        "password",
        rf"""\bcurl{_SAME_COMMAND}(?:-[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{{0,100}}:(?P<it>[^\s"']+)""",
        hints=("curl",),
        when=_is_value,
    ),
    _flag("mysql|mysqldump|mysqladmin|mariadb", "-p"),
    _flag(
        "sshpass|mongo|mongosh|mongodump|mongorestore|docker login|podman login|az login|oc login|registry login",
        "-p ?",
    ),
    _flag("redis-cli|valkey-cli", "-a "),
    _flag("sqlcmd|mosquitto_pub|mosquitto_sub", "-P ?"),
    _flag("ldapsearch|ldapadd|ldapmodify", "-w "),
    _flag("openssl", "-pass(?:in|out)? pass:"),
    Rule(
        "password",
        rf"\becho (?:-n )?{_ARGUMENT}[\"']? ?\|[^\n|]{{0,200}}(?:--password-stdin|--with-token|sudo -S)",
        hints=("-stdin", "--with-token", "sudo -s"),
        when=_is_value,
    ),
    Rule(
        "password",
        r"(?:(?i:identified (?:with \w{1,40} )?by|(?:with|encrypted|login) password)|PASSWORD)[ (]'(?P<it>[^'\n]{1,200})'",
        hints=("identified", "password"),
        when=_is_value,
    ),
    # The password is hunter22. API key provided: 3f9a….
    Rule(
        "password",
        r"""(?:(?i:password|passphrase) (?:is|was|set to):?|(?:비밀번호|암호|패스워드)[는은가]) ["'`]?(?P<it>[!#-&(-_a-~]{6,200})""",
        hints=("pass", "비밀번호", "암호", "패스워드"),
        when=_is_no_word,
    ),
    Rule(
        "token",
        r"""(?i:key|token|secret) (?:is|was|provided|used):? ["'`]?(?P<it>[\w+/=.-]{12,})""",
        hints=("key ", "token ", "secret "),
        when=_is_random,
    ),
    # os.getenv("DB_PASSWORD", "…"), define('DB_PASSWORD', '…'), password == "…".
    Rule(
        "password",
        r"""(?i:password|passwd|secret|token|api.?key)(?:["'], ?| ===? )["'](?P<it>[^\s"']{6,200})["']""",
        hints=("pass", "secret", "token", "key"),
        when=_is_no_word,
    ),
    # A line of .pgpass.
    Rule(
        "password",
        r"(?m)^[\w.*-]{1,200}:5432:[\w*-]{1,64}:[\w*-]{1,64}:(?P<it>\S+)",
        hints=(":5432:",),
        when=_is_value,
    ),
)


def cookies(text: str) -> Iterator[Finding]:
    """The value of every cookie in a header or a curl command. Names and attributes stay."""
    header = r"""(?i)(?:cookie[\\"'\]]{0,4} ?(?:=>|[:=])|--cookie| -b)[ \t\\"'\[]{1,8}(?=[\w.-]{1,80}=)"""
    pair = r"""(?P<name>[\w.-]{1,80})=(?P<q>")?(?P<it>(?(q)[^"\s;]*|[^\s;"'\\`]*))"?(?:, [^;\n]{0,30} GMT)?(?:; ?(?:(?i:secure|httponly); ?)*)?"""
    at = 0
    while opening := re.compile(header).search(text, at):
        at = opening.end()
        while cookie := re.compile(pair).match(text, at):
            at = cookie.end()
            if cookie["name"].lower() not in _COOKIE_ATTRIBUTES and _is_value(cookie):
                yield Finding(*cookie.span("it"), "cookie")
