"""What the name of a field, a variable or a flag says about its value."""

from __future__ import annotations

import functools
import re

from maestro.solutions.scrub.rule import words

PASSWORD, TOKEN, MAYBE = "password", "token", "secret"
"""A password can be any word. A MAYBE is a secret only if its value looks random."""

STEMS = words("""
    pass pw secret token key auth cred sig sess salt pepper pat psk jwt mnemonic phrase
    pin otp login hmac _iv
    비밀 비번 암호 패스 토큰 키
""")
"""Every name that promises anything has one of these in it."""

# These see a name as lower-case words: `apiKey` and `API_KEY` are both `api key`.
_PROMISES = {
    PASSWORD: r"""(?x)
        (?: passw(?:or)?d | pass\ ?phrase | passcode | mnemonic | (?:seed|recovery)\ phrase
          | (?<![a-z])(?:db|ssh|store|key|require|root|admin|bind)?(?:pass|pwd?|psk) | masterauth
          | ^(?:pin|otp)(?:\ code)?
          | 비밀번호 | 비번 | 암호 | 패스워드 )$""",
    TOKEN: r"""(?x)
        (?: secret | token | credentials? | creds | (?<![a-z])(?:auth|pat|jwt) | key\ base
          | sess(?:ion)?\ ?id
          | (?: api | access | secret | private | signing | encryption | master | license | account
              | app | auth | client | subscription | functions | session | service | admin | deploy
              | hmac | ssh | preshared ) \ ?key
          | 토큰 | (?:api|인증|비밀)\ ?키 )$""",
    MAYBE: r"""(?x)
        passw | secret | token | cred | private\ key | 키
      | (?<![a-z])(?:keys?|auth|sig|signature|session|salt|pepper|login|hmac|iv)$""",
}

_HARMLESS = r"""(?x)
    (?: ^|\ ) (?: public | pub | cache | primary | foreign | partition | idempotency | unexpected
                | page | next | continuation | cancellation | eos | bos | pad | unk | gpg | host
                | error | max | sort )
    \ (?:key|token|signature)$
  | public\ key\ token | tokeniz | ^(?:no|ask|with|use|has|is|disable|enable|skip)\ .*
  | (?<!secret)(?<!session)(?<!sess)(?<!private\ key)
    \ (?: id | ids | name | file | path | dir | url | uri | arn | ref | type | endpoint | version
        | at | error | exception | py | js | ts | go | rb | rs | java )$
"""

# At the end of a name these say which secret it is; they do not make it something else.
_QUALIFIERS = words("""
    prod production dev development test staging local live old new value data plain raw string str
    b base hex hash digest confirm confirmation
""")


@functools.lru_cache(maxsize=4096)
def promise(name: str) -> str | None:
    """The kind of secret that a field of this name holds, if any."""
    if name in ("PWD", "OLDPWD", "PASS", "NOPASSWD") or not any(s in name.lower() for s in STEMS):
        return None
    parts = [part.lower() for part in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[가-힣]+", name)]
    while len(parts) > 1 and parts[-1] in _QUALIFIERS and parts[-2:] != ["key", "base"]:
        parts.pop()
    spelled = " ".join(parts)
    if re.search(_HARMLESS, spelled):
        return None
    return next((kind for kind, form in _PROMISES.items() if re.search(form, spelled)), None)


def is_overloaded(name: str) -> bool:
    """Whether parsers and options use this name too, so that a plain word after it is no secret."""
    return name.rpartition(".")[2].lower() in ("token", "auth", "credentials", "pass", "pin")
