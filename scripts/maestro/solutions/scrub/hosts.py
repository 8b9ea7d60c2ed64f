"""What names a machine: private host names and addresses, and shell prompts."""

from __future__ import annotations

import re

from maestro.solutions.scrub.people import COMMON_ACCOUNTS
from maestro.solutions.scrub.rule import HOSTNAME, USERNAME, Rule, before

_LABELS = r"(?a)(?:(?<![\w.-])|(?<=\*\.))(?:[A-Za-z0-9][\w-]{0,62}\.){1,10}"
_END = r"(?![\w(-]|\.\w)"
_ZONES = "internal|corp|local|lan|intranet|intra|localdomain|home\\.arpa|svc|consul"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"

# A customer's own resources at hosting companies.
_HOSTED = (
    r"(?:rds|cache|elb|es|redshift|docdb)\.amazonaws\.com|dkr\.ecr\.[\w-]{1,20}\.amazonaws\.com"
    r"|(?:database|core|cache|servicebus)\.windows\.net|database\.azure\.com|azurecr\.io"
    r"|mongodb\.net|supabase\.co|neon\.tech|redislabs\.com|snowflakecomputing\.com|ts\.net"
)

# The same on every machine, or a file or a name in code that ends like a private zone.
_NO_HOST = r"""(?x)
    ^(?: (?:host|gateway)\.(?:docker|containers)\.internal | metadata\.google\.internal
       | kubernetes\.default\.svc.* | localhost\.localdomain | (?:svc\.)?cluster\.local )$
  | ^(?: self | this | cls | threading | _thread | gevent | werkzeug | asgiref | env | config
       | settings | rc | Dockerfile | Makefile | java | javax | jdk | sun | com | org | io | net
       | kotlin | kotlinx | scala | android | androidx | google\.protobuf | options | opts | args
       | props | storage | chrome | browser | torch )\.
  | \.(?:settings|env|config|conf|yml|json)\.local$
"""

_PROMPT_END = r"(?=:[~/<]|:[\w.-]{1,40} ?[$#]| [^\s@]{1,200} ?[%$#](?:\s|$)| [^\s\]]{1,80}\][$#]| MINGW| MSYS| ~|\)-\[|: Permission denied|'s password)"
_USER = r"[^\W\d][\w.-]{0,31}"
_HOST = r"[A-Za-z][\w.-]{0,62}"
_NO_PACKAGE = r"(?!(?:latest|next|main|master|npm|workspace|file|link|v\d[\d.]*|(?:github|gitlab)\.com|bitbucket\.org)[:\s])"


def _is_host(match: re.Match[str]) -> bool:
    if re.search(r"(?:\bimport|\bpackage|^\s*from|named|\bmodule) ['\"]?$", before(match, 20)):
        return False
    return not re.search(_NO_HOST, match[0])


def _is_address(match: re.Match[str]) -> bool:
    """Not a version with four parts."""
    return not re.search(r"(?i)(?:version[ =:\"']{0,4}|\bv|[=~<>]=|[a-z]-)$", before(match, 12))


def _is_named(match: re.Match[str]) -> bool:
    return match["it"].lower() not in COMMON_ACCOUNTS | {"localhost"}


def _host(pattern: str, *hints: str) -> Rule:
    return Rule("host-name", pattern, HOSTNAME, hints, _is_named)


RULES = (
    Rule(
        "host-name",
        rf"{_LABELS}(?:{_ZONES}|CORP|LOCAL|(?:internal|corp|intranet|intra)\.[\w-]{{1,63}}\.(?:com|net|org|io|dev|co\.[a-z]{{2}})){_END}",
        HOSTNAME,
        (".int", ".corp", ".local", ".lan", ".home", ".svc", ".consul"),
        _is_host,
    ),
    Rule(
        "host-name",
        rf"{_LABELS}(?:{_HOSTED}){_END}",
        HOSTNAME,
        (".com", ".net", ".io", ".co", ".tech"),
    ),
    Rule(
        "private-address",
        rf"(?<![\d.])(?:(?<![A-Za-z_])|(?<=\\n))(?:10\.{_OCTET}|172\.(?:1[6-9]|2\d|3[01])|192\.168|100\.(?:6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.{_OCTET}\.{_OCTET}(?!\d|\.\d+\.\d)",
        HOSTNAME,
        ("10.", "172.", "192.168.", "100."),
        _is_address,
    ),
    Rule(
        "private-address",
        r"(?i)(?<![\w:])(?:f[cd][0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){1,6}:[0-9a-f]{1,4}\b",
        HOSTNAME,
        ("fc", "fd", "fe80"),
        lambda match: "::" in match[0] or match[0].count(":") == 7,
    ),
    # The names that AWS, Windows and macOS give to machines.
    _host(
        r"\b(?P<it>ip-(?:10|172|192)(?:-\d{1,3}){3}|(?:DESKTOP|LAPTOP|WIN)-[A-Z0-9]{7,11})\b",
        "ip-1",
        "top-",
        "win-",
    ),
    _host(
        r"(?<![\w-])(?P<it>[\w-]{1,40}-(?:MacBook|MBP|iMac|Mac-mini|Mac-Studio)[\w-]{0,20})",
        "mac",
        "-mbp",
    ),
    _host(rf"\b(?:HOSTNAME|COMPUTERNAME|USERDOMAIN)=[\"']?(?P<it>{_HOST})", "name=", "userdomain="),
    _host(
        rf"\b(?:Linux|Darwin) (?P<it>{_HOST}) \d+\.\d+\.\d\S{{0,60}} (?:#|Darwin)",
        "linux ",
        "darwin ",
    ),
    _host(
        rf"(?m)^[A-Z][a-z]{{2}} [ \d]\d \d\d:\d\d:\d\d (?P<it>{_HOST}) [\w./-]{{1,60}}(?:\[\d+\])?: ",
        ": ",
    ),
    _host(rf"(?<![\w\\:.>])\\\\(?P<it>[A-Za-z][\w.-]{{2,62}})\\[\w$]{{2}}", "\\\\"),
    # Prompts of bash, zsh, fish and Git Bash, and the target of ssh.
    Rule(
        "user-name",
        rf"(?<![\w.@/-])(?P<it>{_USER})[@㉿]{_NO_PACKAGE}{_HOST}{_PROMPT_END}",
        USERNAME,
        ("@", "㉿"),
        _is_named,
    ),
    _host(rf"[\w>][@㉿]{_NO_PACKAGE}(?P<it>{_HOST}){_PROMPT_END}", "@", "㉿"),
    Rule(
        "user-name",
        rf"\b(?:ssh|scp|sftp|rsync) [^\n@]{{0,100}}?(?<![\w.-])(?P<it>{_USER})@",
        USERNAME,
        ("@",),
        _is_named,
    ),
    _host(
        rf"\b(?:ssh|scp|sftp|rsync) [^\n@]{{0,100}}@{_NO_PACKAGE}(?!github|gitlab)(?P<it>{_HOST})",
        "@",
    ),
    # The prompt of macOS's bash: `host:folder user$`.
    _host(rf"(?m)^(?P<it>{_HOST}):[^\s:]{{1,60}} (?:{_USER}|{USERNAME})\$ ", "$ "),
    Rule(
        "user-name",
        rf"(?m)^(?:{_HOST}|{HOSTNAME}):[^\s:]{{1,60}} (?P<it>{_USER})\$ ",
        USERNAME,
        ("$ ",),
        _is_named,
    ),
)
