"""What names a person: home folders, email addresses and user names."""

from __future__ import annotations

import re

from maestro.solutions.scrub.rule import EMAIL, USER_HOME, USERNAME, Rule, before, words

COMMON_ACCOUNTS = words("""
    root admin administrator user username guest test tester app api web www www-data dev developer
    git hg svn ci build builder runner deploy deployer jenkins docker node python java ruby go rust
    ubuntu debian centos fedora alpine ec2-user vagrant vscode codespace nobody daemon system
    postgres mysql redis mongo oracle sa nginx apache service worker agent me you name none null
    oauth2 x-access-token gitlab-ci-token __token__ token anonymous unknown undefined staff wheel
    default localhost
""")
"""Names that every machine has, and so point to nobody."""

ACCOUNT = r"[^\W\d](?:[\w.-]{0,62}\w)?"
_IT = rf"(?P<it>{ACCOUNT})"
_SHARED = r"(?!(?i:Shared|Public|Default|All\ Users|linuxbrew)(?![\w.-]))"

_UNIX_HOME = rf"""(?x)
    (?=[/\\])
    # Not inside a URL or a relative path, but after a compiler's flag or an escape.
    (?: (?<![\w.~/>}})\]*@-]) | (?<=://) | (?<=:///) | (?<=-[ILFBCov]) | (?<=-isystem) | (?<=\\[nt])
      | (?<=[\s\d]>) | (?<=:-) | (?<=[가-힣]) )
    (?: /mnt/[a-z] | /cygdrive/[a-z] | /[a-z] | /host_mnt | /System/Volumes/Data | /@fs
      | /Volumes/[\w\ -]{{1,40}} | /var | /usr | /export | /data | /mnt | /nfs )?
    \\?/ (?:home|Users) \\?/ {_SHARED} \w(?:[\w.@-]{{0,62}}\w)?
    (?: (?:\\?\ [A-Z][\w.-]{{0,30}}){{1,2}} (?=/) )?
"""

# A name may hold spaces, which only a following separator or quote can show.
_WINDOWS_HOME = rf"""(?xi)
    (?: (?:(?<![a-z])|(?<=\\n)|(?<=-I)) [a-z](?::|%3A) | \\\\wsl[$.\w]{{1,12}}\\[\w.-]{{1,40}}
      | (?<==)(?=\\) )
    (?:\\{{1,8}}|/{{1,2}}) (?:Users|Documents\ and\ Settings|home) (?:\\{{1,8}}|/{{1,2}}) {_SHARED}
    (?: [\w.~%'-]{{1,40}} (?:\ [\w.~'()-]{{1,40}}){{0,3}} (?=[\\/])
      | \w{{1,40}} (?:\ \w{{1,40}}){{1,2}} (?=["'>])
      | [\w.~-]{{0,63}}\w (?-i:\ [A-Z][a-z]{{1,30}}(?![^\r\n;]))? )
"""

_MAILBOX = r"""(?xa)
    (?<!\\) (?:(?<![\w.+-])|(?<=\\n)) \w[\w.+'-]{0,63} (?:@|%40)
    (?:[A-Za-z0-9-]{1,63}\.){1,8} [A-Za-z]{2,24} (?![\w-])
"""

# pkg@1.2.3-rc.final, icon@2x.png, getty@tty1.service, curve25519-sha256@libssh.org
_NO_DOMAIN = r"""(?x)
    ^v?\d+[.x]\d | ^\dx\. | ^(?:openssh\.com|libssh\.org)$
  | \.(?:png|jpe?g|svg|js|ts|json|tgz|service|socket|patch|[A-Z][a-z]{3,})$
"""

_LISTING = r"[-dl][-rwxsStT]{9}[@+.]? {1,8}\d{1,6} "


def is_personal(match: re.Match[str]) -> bool:
    """Whether the name that a rule found could point to someone."""
    return match["it"].lower() not in COMMON_ACCOUNTS


def _is_folder(match: re.Match[str]) -> bool:
    """Not a route, as in `GET /home/feed`, nor a page, as in `/home/index.html`."""
    if re.search(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD|[Rr]oute)\]?:? +[\"']?$", before(match, 14)):
        return False
    return not re.search(r"\.(?:html?|[jt]sx?|php|css|vue|png|json)$", match[0])


def _is_mailbox(match: re.Match[str]) -> bool:
    local, domain = re.split("@|%40", match[0], maxsplit=1)
    is_login = local in ("git", "hg") or re.search(r"://[^\s/]*$", before(match, 200))
    is_call = match.string.startswith("(", match.end()) and not domain.islower()
    return not (is_login or is_call) and not re.search(_NO_DOMAIN, domain)


def user(pattern: str, *hints: str) -> Rule:
    """A rule for a user's name."""
    return Rule("user-name", pattern, USERNAME, hints, is_personal)


RULES = (
    Rule("home-path", _UNIX_HOME, USER_HOME, ("/home", "/users"), _is_folder),
    Rule("home-path", _WINDOWS_HOME, USER_HOME, ("users", "documents and settings", "\\home")),
    Rule("email", _MAILBOX, EMAIL, ("@", "%40"), _is_mailbox),
    # Folders named after their owner.
    user(rf"(?:pytest-of-|hsperfdata_|/run/media/|/var/mail/){_IT}", "-of-", "hsperf", "/m"),
    user(rf"(?:\.\./|[\w}}]/)Users/{_IT}/(?:Library|Desktop|Documents|Downloads|\.)", "/users/"),
    user(rf"\.\./\.\./(?:Users|home)/{_IT}/", "../users/", "../home/"),
    user(r"(?<!\w)-(?:Users|home)-(?P<it>\w[\w.]{0,62})", "-users-", "-home-"),
    user(rf"(?i:%2F(?:Users|home)%2F){_IT}", "%2f"),
    user(rf"(?<![^\s\"'=:])~{_IT}(?=/)", "~"),
    # Logins.
    user(rf"://{_IT}(?::[^\s@/]{{0,200}})?@", "@"),
    user(rf"(?<![\w.@/-]){_IT}@(?:<HOSTNAME>|localhost\b|\d{{1,3}}(?:\.\d{{1,3}}){{3}})", "@"),
    user(rf"\b[Uu]ser:? \\?[\"'](?:\w{{1,20}}\\)?{_IT}\\?[\"']", "user"),
    user(rf"(?<![\w.(-])(?<!, )user(?:name)?={_IT}(?=[ &;]|, ?\w{{1,20}}=)(?<!username)", "user"),
    user(
        rf"(?<![\w\\/:.>])(?!HK|NT |BUILTIN)[A-Z]{{3,15}}\\(?![nrt])(?=[a-z]{{3}}){_IT}(?![\w\\.])",
        "\\",
    ),
    user(rf"(?m)(?:\buser\.name|USER_?NAME) ?[=:] ?{_IT}\r?$", "name"),
    user(rf"\brole \"{_IT}\" does not exist", "role "),
    user(rf"(?i:user_?name|\blogin|\buser)[\"']?: ?[\"']{_IT}[\"']", "user", "login"),
    user(rf"sudo(?:\[\d{{1,9}}\])?: {{1,12}}{_IT} : ", "sudo"),
    user(rf"hdfs://[^\s/]{{0,99}}/user/{_IT}", "hdfs:"),
    user(
        r"(?:\b(?:USER|USERNAME|LOGNAME|PGUSER|User I[Dd])|_USER(?:NAME)?|-Duser\.name"
        rf"|--user(?:name)?)=[\"']?{_IT}(?![^\s;\"'&])",
        "user",
        "logname",
    ),
    # What sshd, sudo, id, ps, ls, git and cloud tools print.
    user(rf"(?:(?:password|publickey) for|[Ii]nvalid user) {_IT} from ", " from "),
    user(
        rf"(?:\.git denied to |sudo\] password for |:\d{{12}}:user/){_IT}",
        "denied",
        "sudo",
        ":user",
    ),
    user(rf"[Ll]ogged in (?:to \S{{1,60}} )?(?:as|account) (?!an? |the ){_IT}", "logged in"),
    user(rf"(?<![\w.-]){_IT} is not (?:in the sudoers|allowed to execute)", " is not "),
    user(rf"(?:started by(?= \S{{1,64}} in [/<A-Z])|Started by user) {_IT}", "started by"),
    user(rf"\b(?:[ug]id|groups)=\d{{1,10}}\({_IT}\)", "id="),
    user(rf"(?m)^{_IT} {{1,20}}\d{{1,7}} +\d{{1,3}}\.\d +\d{{1,3}}\.\d +\d"),
    user(_LISTING + _IT, "rw", "r--"),
    user(rf"{_LISTING}\S{{1,63}} {{1,16}}{_IT}", "rw", "r--"),
    user(
        r"(?:Author|Committer|-[Bb]y): {1,8}(?P<it>\w[\w .'-]{0,60}) <", "author", "commit", "-by"
    ),
)
