"""Shorten paths and addresses to the part that does not depend on the machine."""

from __future__ import annotations

import re

_PART = r"[^\s/\\'\"`:;,()\[\]{}|]"
_ROOT = r"(?:file://)?(?:<USER_HOME>|/?[A-Za-z]:(?=[\\/])|~|\.{1,2}|(?=[/\\]))"
_SPACED = rf"(?:{_PART}+(?: [A-Z(가-힣][\w().-]*){{1,2}}(?=[\\/]))"
_PATH = rf"(?<![\w>/\\.:@*-]){_ROOT}(?:[\\/]+(?:{_SPACED}|{_PART}+))+[\\/]*|<USER_HOME>"
_RELATIVE = r"(?<![\w>/\\.:@-])(?:[\w-]+[\\/]+)+(?=[\w.-]+\.[A-Za-z]\w{0,5}(?![\w/-]))"
_URL = (
    r"\b(?!file:)([a-z][a-z0-9+]{1,15}://)(?:[^\s/@]*@)?([^\s/'\"?]*)([^\s'\"?)]*)(?:\?[^\s'\")]*)?"
)

# A folder after these words is where the tool happened to run.
_WORKING_FOLDER = r"(?i)\b(?:in|at|from|under|repository|rootdir:?|directory|project) ['\"`(]?$"
_TEMPORARY = r"(?i)[\\/](?:tmp|temp|T)[\\/]"


def shorten(message: str) -> str:
    """A path becomes its last name; an address loses its login, port, ids and query."""
    message = re.sub(_URL, _address, message)
    message = re.sub(_PATH, _last_name, message)
    return re.sub(_RELATIVE, "", message)


def _address(match: re.Match[str]) -> str:
    scheme, host, path = match.groups()
    return scheme + re.sub(r":\d+$", "", host) + _without_ids(path)


def _without_ids(route: str) -> str:
    return re.sub(r"(?<=/)\d+(?![\w.])", "<n>", route)


def _last_name(match: re.Match[str]) -> str:
    path = match[0]
    lead = match.string[max(match.start() - 20, 0) : match.start()]
    if re.search(r"(?:GET|POST|PUT|PATCH|DELETE|url:?)\]? \"?$", lead) or re.match(
        r"/(?:api|v\d)/", path
    ):
        return _without_ids(path.partition("?")[0])
    name = re.split(r"[\\/]", path.rstrip("\\/."))[-1]
    stem, dot, extension = name.partition(".")
    if name == "<USER_HOME>" or (not dot and re.search(_WORKING_FOLDER, lead)):
        return "<dir>"
    if re.search(_TEMPORARY, path) and re.search(
        r"^(?:tmp|cc)\w{6}|\d|[a-z][A-Z]|^tmp\.\w{6}", stem or name
    ):
        return "<tmp>" + (dot + extension if re.fullmatch(r"[a-z.]{1,7}", extension) else "")
    return "<tmp>" if re.fullmatch(r"\.?tmp\.?\w{6,}", name) else name
