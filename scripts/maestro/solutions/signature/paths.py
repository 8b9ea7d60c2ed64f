"""Shorten paths and URLs to the part that does not depend on the machine."""

from __future__ import annotations

import re

_NAME = r"[^\s/\\'\"`:;,()\[\]{}|]"
_SPACED_FOLDER = rf"{_NAME}+(?: [A-Z(가-힣][\w().-]*){{1,2}}(?=[\\/])"
_ROOT = r"(?:(?:file|unix|sqlite):/{2,3})?(?:<USER_HOME>|[A-Za-z]:(?=[\\/])|~|(?=/|\\\\))"
_ABSOLUTE = rf"(?<![\w>/\\.@*-]){_ROOT}(?:[\\/]+(?:{_SPACED_FOLDER}|{_NAME}+))+[\\/]*"
_URL = r"\b(?!file:|unix:|sqlite:)([a-z][a-z0-9+]{1,15}://)(?:[^\s/@]*@)?([^\s/'\"?]*)([^\s'\"?)]*)(?:\?[^\s'\")]*)?"

_ROUTE = r"(?:GET|POST|PUT|PATCH|DELETE|url:?|[Pp]ath=?|route)\]? ?[\"']?$"
_WORKING_FOLDER = r"(?i)\b(?:in|at|from|under|repository|rootdir:?|directory|project) ['\"`(]?$"
_TEMPORARY_NAME = r"^(?:\.?tmp\.?|cc)\w{6}|^[^.]*(?:\d|[a-z][A-Z])|\.(?=[a-z]*[A-Z\d])\w{6,}$"


def shorten(message: str) -> str:
    """An absolute path becomes its last name; a URL loses its login, port, ids and query."""
    message = re.sub(f"{_URL}|{_ABSOLUTE}", _short, message).replace("<USER_HOME>", "<dir>")
    return re.sub(r"(?<=\w)\\+(?=[\w\\-]+\.\w)", "/", message)


def _short(match: re.Match[str]) -> str:
    scheme, host, route = match.groups()
    if scheme:
        return str(scheme + re.sub(r":\d{1,3}$", "", host) + _without_ids(route))
    path = match[0].rstrip(".")
    lead = match.string[max(match.start() - 20, 0) : match.start()]
    return _telling_part(re.sub(r"[\\/]+", "/", path).rstrip("/"), lead) + match[0][len(path) :]


def _without_ids(route: str) -> str:
    return re.sub(r"(?<=/)\d+(?![\w.])", "<n>", route)


def _telling_part(path: str, lead: str) -> str:
    if re.search(_ROUTE, lead) and "." not in path.partition("?")[0] and path.startswith("/"):
        return _without_ids(path.partition("?")[0])
    if re.match(r"/(?:api|v\d|etc|dev|proc|sys)/", path):
        return _without_ids(path.partition("?")[0])
    # Inside a dependency, the package's name matters and its place does not.
    if inside := re.match(r".*/(?:node_modules|(?:site|dist)-packages)/(.+)", path):
        return inside[1]
    name = path.rpartition("/")[2]
    if re.search(r"(?i)/(?:tmp|temp|T)/", path) and re.search(_TEMPORARY_NAME, name):
        return "<tmp>" + "".join(re.findall(r"\.[a-z]{1,4}$", name))
    if "." not in name and re.search(_WORKING_FOLDER, lead):
        return "<dir>"
    return "<n>" if name.isdigit() else name
