"""Secrets that are known by their own form, wherever they stand."""

from __future__ import annotations

import re

from maestro.solutions.scrub import shapes
from maestro.solutions.scrub.rule import START, Rule, before

_PREFIXES = (
    r"gh[pousr]_|github_pat_",  # GitHub
    r"gl(?:pat|dt|rt|ptt|cbt|ft|oas|soat|agent|imt)-|GR1348941",  # GitLab
    r"sk-|gsk_|xai-|pplx-|hf_|r8_|nvapi-|lsv2_|pcsk_|tvly-",  # model vendors
    r"[sr]k_(?:live|test|prod)_|whsec_|sq0(?:atp|csp)-|shp(?:at|ca|pa|ss)_",  # payments
    r"xox[a-z][-.]|xapp-|SG\.|xkeysib-|key-(?=[0-9a-z]{32})",  # chat and mail
    r"AIza|ya29\.|GOCSPX-|1//0",  # Google
    r"npm_|pypi-|rubygems_|dckr_(?:pat|oat)_|AKCp|cmVmdGtu|oy2(?=[a-z0-9]{43})",  # registries
    r"do[opr]_v1_|dapi(?=[0-9a-f]{32})|hv[sbr]\.|dp\.(?:pt|st|sa|ct)\.|tskey-|pul-",  # hosting
    r"sbp_|sb_secret_|pscale_[a-z]{2,5}_|nfp_|fo1_|fm2_|HRKU-|rnd_|AVNS_|npg_",
    r"glsa_|glc_|sntry[su]_|NR(?:AK|II|AA)-|sq[apu]_|dt0c01\.|bkua_|CCIPAT_",  # monitoring, CI
    r"ATATT|ATBB|lin_api_|ntn_|secret_|figd_|PMAK-|AGE-SECRET-KEY-",  # other tools
)

# Said just before a long random string, these show it to be a digest, an id or a public key.
_PUBLIC = r"""(?xi)
    (?: sha\d* | md5 | \bh1 | hash | digest | checksum | integrity | fingerprint | etag | nonce
      | base64, | ssh-[a-z0-9]+ | nistp\d+ | public.?key | (?<![a-z])id | (?-i:I[Dd]) | id-2
      | cursor | page.?token | revision | symbol | trace | request | commit | downloaded | go\.sum
    ) \W{0,6}$
"""


def _generated(match: re.Match[str]) -> bool:
    body = match["body"]
    return len(set(body)) > 3 and any(
        not shapes.is_wordy(part) for part in re.findall(r"[A-Za-z0-9]{8,}", body)
    )


def _unexplained(match: re.Match[str]) -> bool:
    value = match[0]
    if not all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d")):
        return False
    # Digests, mangled symbols, ids such as `req_…`, certificates and paths.
    if re.match(
        r"sha\d+-|_+[ZR]|(?:req|msg|toolu|call|chatcmpl|cs|pi|ch|pk)[-_]|MII|\.?/\w+/", value
    ):
        return False
    if re.search(_PUBLIC, before(match)) or re.search(r"[0-9a-f]{16}|[-/][a-z]{4,}[-/]", value):
        return False
    return shapes.is_random(value) and not _in_public_block(match)


def _in_public_block(match: re.Match[str]) -> bool:
    above = match.string[max(match.start() - 4000, 0) : match.start()]
    return (
        re.match(
            r"BEGIN [A-Z ]*(?:CERT|PUBLIC)", above.rpartition("-----\n")[0][-40:].rpartition("-")[2]
        )
        is not None
    )


RULES = (
    Rule(
        "token",
        START + rf"(?:{'|'.join(_PREFIXES)})(?P<body>[\w+=-]{{12,}}(?:[./][\w+=-]{{8,}})*)",
        when=_generated,
    ),
    Rule(
        "token",
        START + r"(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16,}",
        hints=("akia", "asia", "abia", "acca"),
    ),
    # A JSON Web Token, or any other JSON in base64.
    Rule("token", START + r"eyJ[\w+/=-]{14,}(?:\.[\w+/=-]+)*", hints=("eyj",)),
    # Telegram, Discord, Terraform Cloud, Azure, Twilio and Mailchimp.
    Rule("token", r"(?<!\d)\d{8,12}:(?:AA[\w-]{30,}|[\w-]{35}(?![\w-]))", hints=(":",)),
    Rule("token", r"(?<![\w-])[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}", hints=(".",)),
    Rule("token", r"\w{14}\.atlasv1\.[\w=-]+", hints=(".atlasv1.",)),
    Rule("token", r"[\w~.-]{3}\dQ~[\w~.-]{30,}", hints=("q~",)),
    Rule("token", r"\bSK[0-9a-f]{32}\b|\b[0-9a-f]{32}-us\d{1,2}\b", hints=("sk", "-us")),
    # Whoever has a webhook's address can post to it.
    Rule(
        "token",
        r"(?:hooks\.slack\.com/\w{1,20}|discord(?:app)?\.com/api/webhooks|office\.com/webhook\w{0,4})"
        r"/(?P<it>[\w/@-]{16,})",
        hints=("hook",),
    ),
    Rule(
        "password",
        r"\$(?:2[abxy]|argon2(?:id|i|d)|apr1|scrypt|[156y])\$[\w$./+=,-]{20,}|pbkdf2_sha\d+\$\S{20,}",
        hints=("$",),
    ),
    # No vendor's prefix, but too long and too random to be anything else.
    Rule("token", r"(?a)(?<!\\)[\w+/-]{32,}={0,2}", when=_unexplained),
)
