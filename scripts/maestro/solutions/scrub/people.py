"""What names a person: home folders, user names and email addresses."""

from __future__ import annotations

import re

from maestro.solutions.scrub.rule import EMAIL, USER_HOME, USERNAME, Rule, before, words

COMMON_ACCOUNTS = words("""
    root admin administrator user username guest test tester app api web www www-data dev developer
    git hg svn ci build builder runner deploy deployer jenkins docker node python java ruby go rust
    ubuntu debian centos fedora alpine ec2-user vagrant vscode codespace nobody daemon system default
    postgres mysql redis mongo oracle sa nginx apache service worker agent me you name none null
    oauth2 x-access-token gitlab-ci-token __token__ token anonymous unknown undefined staff wheel
""")
"""Accounts that every machine has, and so name nobody."""

_NAME = r"\w(?:[\w.@-]{0,62}\w)?"
_ACCOUNT = r"(?P<it>[^\W\d][\w.-]{0,62})"
_PATH_START = r"(?:(?<![\w.~/>})\]*-])|(?<=file://)|(?<=-[ILFBCov])|(?<=\\[nt])|(?<=-isystem)|(?<=\.\.)|(?<=[\s\d]>)|(?<=:///\.)|(?<=://))"
_MOUNT = r"(?:/mnt/[a-z]|/cygdrive/[a-z]|/[a-z]|/host_mnt|/System/Volumes/Data|/var|/usr|/export|/data|/mnt|/nfs|/@fs)?"
_SHARED = r"(?!(?i:Shared|Public|Default|All Users|linuxbrew)(?![\w.-]))"
_SLASH = r"(?:\\{1,8}|/)"


def _is_personal(match: re.Match[str]) -> bool:
    return match["it"].lower() not in COMMON_ACCOUNTS


def _is_folder(match: re.Match[str]) -> bool:
    """Not a route, as in `GET /home/feed`, nor a file, as in `/home/index.html`."""
    route = re.search(
        r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|[Rr]oute)\]?:? +[\"']?$", before(match, 14)
    )
    return not route and not re.search(r"\.(?:html?|[jt]sx?|php|css|vue|png|json)$", match[0])


def _is_mailbox(match: re.Match[str]) -> bool:
    local, domain = re.split("@|%40", match[0], maxsplit=1)
    if local in ("git", "hg") or re.search(r"://[^\s/]*$", before(match, 200)):
        return False
    # icon@2x.png, getty@tty1.service, pkg@1.2.3-rc.final, curve25519-sha256@libssh.org
    return not re.search(
        r"^v?\d+[.x]\d|^\dx\.|^(?:openssh\.com|libssh\.org)$"
        r"|\.(?:png|jpe?g|svg|js|ts|json|tgz|service|socket|patch|[A-Z][a-z]+)$",
        domain,
    )


def _user(pattern: str, *hints: str) -> Rule:
    return Rule("user-name", pattern, USERNAME, hints, _is_personal)


RULES = (
    Rule(
        "home-path",
        rf"(?=[/\\]){_PATH_START}{_MOUNT}\\?/(?:home|Users)\\?/{_SHARED}{_NAME}(?:(?:\\? [A-Z][\w.-]{{0,30}}){{1,2}}(?=/))?",
        USER_HOME,
        ("/home", "/users"),
        _is_folder,
    ),
    # A Windows name may hold spaces, which only a following separator or quote can show.
    Rule(
        "home-path",
        rf"(?i)(?:(?<![a-z])|(?<=\\n)|(?<=-I))(?:[a-z](?::|%3A)|\\\\wsl[$.\w]{{1,12}}\\[\w.-]{{1,40}}|(?<==)(?=\\)){_SLASH}(?:Users|Documents and Settings|home){_SLASH}{_SHARED}"
        rf"(?:[\w.~%'-]{{1,40}}(?: [\w.~'()-]{{1,40}}){{0,3}}(?=[\\/])|\w{{1,40}}(?: \w{{1,40}}){{1,2}}(?=[\"'>])|[\w.~-]{{0,63}}\w)",
        USER_HOME,
        ("users", "documents and settings", "\\home"),
    ),
    Rule(
        "email",
        r"(?a)(?<!\\)(?:(?<![\w.+-])|(?<=\\n))\w[\w.+'-]{0,63}(?:@|%40)(?:[A-Za-z0-9-]{1,63}\.){1,8}[A-Za-z]{2,24}(?![\w-])",
        EMAIL,
        ("@", "%40"),
        _is_mailbox,
    ),
    # Folders named after their owner.
    _user(
        r"(?:pytest-of-|hsperfdata_|/run/media/|/var/mail/|(?<![\w/])-(?:Users|home)-|/-(?:Users|home)-)(?P<it>\w[\w.]{0,62})",
        "pytest-of-",
        "hsperf",
        "/media/",
        "/mail/",
        "-users-",
        "-home-",
    ),
    _user(r"(?i:%2F(?:Users|home)%2F)(?P<it>[\w.-]{1,63})", "%2f"),
    _user(r"(?<![^\s\"'=:])~(?P<it>[a-z][\w.]{1,31})(?=/\.)", "~"),
    # Logins.
    _user(rf"://{_ACCOUNT}(?::[^\s@/]{{0,200}})?@", "@"),
    _user(
        rf"(?<![\w.@/-]){_ACCOUNT}@(?:<HOSTNAME>|localhost\b|\d{{1,3}}(?:\.\d{{1,3}}){{3}})", "@"
    ),
    _user(
        rf"(?:(?i:\b(?:for|as) user|\buser ?name|\blogin name)|\brole(?= \S{{1,66}} does not exist)|\bUser(?= ')) \\?[\"'](?:\w{{1,20}}\\)?{_ACCOUNT}\\?[\"']",
        "user",
        "role",
        "login",
    ),
    _user(
        rf"(?:\b(?:USER|USERNAME|LOGNAME|PGUSER|User I[Dd]|[Uu]sername)|_USER(?:NAME)?|-Duser\.name|--user(?:name)?)=[\"']?{_ACCOUNT}(?=[\s;\"'&]|$)(?<!username)",
        "user",
        "logname",
    ),
    _user(rf"(?:\b[ug]id=|\bgroups=)\d{{1,10}}\({_ACCOUNT}\)", "id="),
    _user(
        rf"(?:(?:Accepted|Failed) (?:password|publickey) for(?: invalid user)?|[Ii]nvalid user) {_ACCOUNT}(?= from )",
        " from ",
    ),
    _user(
        rf"(?:\.git denied to|sudo\] password for|arn:aws:iam::\d{{12}}:user|[Ll]ogged in (?:to \S{{1,60}} )?(?:as|account))[ /]{_ACCOUNT}(?<!\.)",
        "denied to",
        "sudo]",
        "arn:",
        "logged in",
    ),
    _user(rf"(?<![\w.-]){_ACCOUNT} is not in the sudoers", "sudoers"),
    # The owner and the group in `ls -l`.
    _user(rf"[-dl][-rwxsStT]{{9}}[@+.]? {{1,8}}\d{{1,6}} {_ACCOUNT}", "rw", "r-"),
    _user(
        rf"[-dl][-rwxsStT]{{9}}[@+.]? {{1,8}}\d{{1,6}} \S{{1,63}} {{1,16}}{_ACCOUNT}", "rw", "r-"
    ),
    _user(
        r"(?:Author|Committer|Commit|-[Bb]y): {1,8}(?P<it>\w[\w .'-]{0,60}) <",
        "author:",
        "commit",
        "-by:",
    ),
)
