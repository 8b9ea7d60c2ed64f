"""Secrets that are known by the name in front of them: `DB_PASSWORD=…`, `"apiKey": "…"`."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from maestro.solutions.scrub import shapes
from maestro.solutions.scrub.rule import Finding, before, words

PASSWORD, TOKEN, MAYBE = "password", "token", "secret"
"""What a name promises. A password can be any word; a MAYBE counts only if its value is random."""

_ANY_NAME = r"(?i)pass|pw|secret|token|key|auth|cred|sig|sess|salt|pepper|pat\b|pin\b|otp|jwt|비밀|암호|패스|토큰|키"
_PASSWORD = r"(?:passw(?:or)?d|passphrase|passcode|(?<![a-z])(?:db|ssh|store|key)?(?:pass|pwd?)|requirepass|masterauth|비밀번호|암호|패스워드)$"
_TOKEN = r"""(?x) (?: secret | token | credentials? | (?<![a-z])(?:auth|pat|jwt) | key\ base | 토큰
    | (?: api | access | secret | private | signing | encryption | master | license | account | app
        | auth | client | subscription | functions | session | service | admin | deploy | hmac | ssh
      ) \ ?key
    | (?:api|인증|비밀)\ ?키 | sess(?:ion)?\ ?id ) $"""
_MAYBE = r"passw|secret|token|cred|키|(?<![a-z])(?:keys?|auth|sig|signature|session|salt|pepper)$"

# At the end of a name these say which secret it is; they do not make it something else.
_QUALIFIERS = words("""
    prod production dev development test staging local live old new value data plain raw string str
    b64 base64 hex hash digest confirm confirmation
""")
_HARMLESS_NAME = r"""(?x)
    (?: ^|\ ) (?: public | pub | cache | primary | foreign | partition | idempotency | unexpected
                | page | next | continuation | cancellation | eos | bos | pad | unk | gpg | host )
    \ (?:key|token)$
  | public\ key\ token | tokeniz
  | \ (?: id | ids | name | file | path | dir | url | uri | arn | ref | type | endpoint | version
        | at | error | exception | py | js | ts | go | rb | rs | java )$
"""

_FIELD = r"""(?x)
    (?<![\w.-]) (?P<name>[\w.-]{2,80})
    (?: (?:\\{0,3}["'`])? \]?
        (?P<joint> (?::\ ?(?:str|string|String|&str))? [ \t]{0,40} (?:=>|:=|[?+]?=(?![=~])|:(?!:)) )
        [ \t]{0,40}
      | (?P<tag> >(?=[^<>\n]{1,500}</) )                         # <password>…</password>
      | (?P<pair> ["']?,?\s{1,40}["']?value["']?\ ?[:=]\ ? )    # name: DB_PASSWORD, value: …
      | (?P<space> [ \t]{1,8} ) )
"""
_QUOTED = r"""(?x) (?:[bfru]|Some\(|SecretStr\()?
    (?: (?P<escaped>\\{1,3}["']) (?P<a>[^\n]{0,4000}?) (?P=escaped)
      | (?P<quote>\"\"\"|["'`]) (?P<b>(?:\\.|[^\\\n]){0,4000}?) (?P=quote) )
"""
_BARE = r"""["']?(?P<it>(?:(?!\\[nr"]|[&;,][\w .-]{2,30}=|["'`](?!\w)|</)\S)+)"""
_COMPLAINT = (
    r"(?i)\b(?:required|must|invalid|incorrect|missing|cannot|can't|blank|expired|too short|not)\b"
)


def find(text: str) -> Iterator[Finding]:
    """The value of each field whose name promises a secret."""
    if not re.search(_ANY_NAME, text):
        return
    done = 0
    for field in re.finditer(_FIELD, text):
        kind = promise(field["name"])
        if not kind or field.start() < done or not _can_take_value(field):
            continue
        start, done, secret = _value(field, kind)
        if secret:
            yield Finding(start, done, kind)
        elif done - start < 100:
            done = 0  # what is kept may hold a field of its own; a long one is not read twice


@functools.lru_cache(maxsize=4096)
def promise(name: str) -> str | None:
    """The kind of secret that a field of this name holds, if any."""
    if not re.search(_ANY_NAME, name) or name in ("PWD", "OLDPWD", "PASS", "pass", "NOPASSWD"):
        return None
    parts = [
        p.lower() for p in re.findall(r"[A-Z]?[a-z]+(?:64)?|[A-Z]+(?![a-z])(?:64)?|[가-힣]+", name)
    ]
    while len(parts) > 1 and parts[-1] in _QUALIFIERS:
        parts.pop()
    spelled = " ".join(parts)
    if spelled == "secret id":
        return MAYBE
    if re.search(_HARMLESS_NAME, spelled):
        return None
    for kind, pattern in ((PASSWORD, _PASSWORD), (TOKEN, _TOKEN), (MAYBE, _MAYBE)):
        if re.search(pattern, spelled):
            return kind
    return None


def _can_take_value(field: re.Match[str]) -> bool:
    lead = before(field, 20)
    if lead.endswith("/") and "=" not in field[0]:
        return False  # /etc/passwd: Permission denied
    if field["name"].startswith("--") and re.search(r"^--(?:no|ask|with|use)-", field["name"]):
        return False
    return not re.search(r"(?i)(?:public|host|gpg|cache|duplicate|unexpected) $|\$\{$", lead)


def _value(field: re.Match[str], kind: str) -> tuple[int, int, bool]:
    """Where the field's value lies, and whether it is a secret."""
    text, at = field.string, field.end()
    if field["tag"]:
        end = text.index("</", at)
        return at, end, _secret_string(text[at:end], kind, field)
    if quoted := re.compile(_QUOTED).match(text, at):
        start, end = quoted.span("a" if quoted["escaped"] else "b")
        return start, end, _secret_string(text[start:end], kind, field)
    if bare := re.compile(_BARE).match(text, at):
        start = bare.start("it")
        value = _without_closers(bare["it"])
        after = text[start + len(value) : start + len(value) + 40]
        return start, start + len(value), _secret_word(value, kind, field, after)
    return at, at, False


def _without_closers(value: str) -> str:
    """Drop the punctuation at the end that belongs to the surrounding text."""
    unopened = "".join(close for open_, close in ("()", "[]", "{}") if open_ not in value)
    return value.rstrip(",;." + unopened)


def _is_setting(field: re.Match[str]) -> bool:
    """A flag or an environment variable, where even a plain word is a value."""
    name = field["name"]
    if field["space"]:
        return name.startswith("-") or name == "requirepass" or before(field, 4) == "ENV "
    return (
        name.startswith("-") or (name.isupper() and field[0] == name + "=") or bool(field["pair"])
    )


def _secret_string(value: str, kind: str, field: re.Match[str]) -> bool:
    if shapes.is_stand_in(value) or value.lower() in shapes.NOT_A_VALUE:
        return False
    if kind == MAYBE:
        return _random_enough(value, field)
    if field["space"] and not _is_setting(field):  # for password "x", but not: secret "db-creds"
        return shapes.is_random(value, 12) or (
            kind == PASSWORD and " " not in value and not shapes.is_wordy(value)
        )
    if " " in value and re.search(_COMPLAINT, value):
        return False
    if re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value) and promise(value):
        return False  # the name of a variable
    if kind == PASSWORD or field["name"].lower() not in ("token", "auth", "credentials"):
        return True
    return len(value) >= 6 and not shapes.is_wordy(value)


def _secret_word(value: str, kind: str, field: re.Match[str], after: str) -> bool:
    if shapes.is_stand_in(value) or value.lower().rstrip(":") in shapes.NOT_A_VALUE:
        return False
    if re.match(
        r"(?:~|\.\.?|<USER_HOME>)/|/[a-z]{3,}/|\w+://|--[a-z]|[{\[][\"'{]|<[A-Za-z]+[ .]",
        value + after,
    ):
        return False  # a path, an address, the next flag or a structure
    if kind == MAYBE:
        return _random_enough(value, field)
    if _is_setting(field):
        if field["space"] and re.fullmatch(r"flag|option|argument|is|or|and|to|[A-Z_]+", value):
            return not shapes.is_wordy(value)
        return not (shapes.is_code(value) and re.search(r"[(\[]", value))
    if shapes.is_code(value):
        return False
    if field["space"]:
        return _said_in_passing(value, kind, field)
    if not shapes.is_wordy(value):
        return kind == PASSWORD or len(value) >= 6
    return _is_whole_value(value, kind, field, after)


def _random_enough(value: str, field: re.Match[str]) -> bool:
    if re.fullmatch(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", value):
        return field["name"].isupper() or "secret" in field["name"].lower()
    if field["space"] and re.fullmatch(r"[0-9A-Fa-f]+", value):
        return False
    return shapes.is_random(value) and re.fullmatch(r"[\w+/=%~:.-]+", value) is not None


def _said_in_passing(value: str, kind: str, field: re.Match[str]) -> bool:
    """`with password hunter22`, as in a sentence or a .netrc file."""
    if kind == PASSWORD and re.fullmatch(r"(?=.*\d)(?=.*[A-Za-z])[!-~]{6,}", value[:200]):
        return not re.search(r"(?i)sha-?\d|md5|argon|pbkdf|\.\w+:\d", value)
    return value.isascii() and shapes.is_random(value)


def _is_whole_value(value: str, kind: str, field: re.Match[str], after: str) -> bool:
    """Whether a plain word is the secret, and not a variable, a type or the start of a sentence."""
    if not value.isascii() or re.fullmatch(r"[A-Z][a-z]+(?:[A-Z][a-z]+)+|[&*]\w+", value):
        return False
    tight = field[0] == field["name"] + "="
    if promise(value) and value.isalpha() and (not tight or re.match(r"[,)]|$|\n", after)):
        return value == "secret" and ":" in field[0] and not re.match(r"[,)]", after)
    if tight:
        return kind == PASSWORD or not re.match(r"[,)]", after)
    if re.match(r"[ \t]+[^\s#]|[,;)]", after) or re.search(r"[A-Za-z] $", before(field, 2)):
        return False
    return kind == PASSWORD or field["name"].lower() not in ("token", "auth", "credentials")
