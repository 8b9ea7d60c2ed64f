"""A run as one self-contained web page, to hand to a colleague.

A workflow brings `templates/page.html.j2`, which extends `layout.html.j2` and uses the macros in
`parts.html.j2`. `content` is all that a template can see, and `scrubbing` has been over it.
"""

from maestro.runs.page.rendering import render
from maestro.runs.page.saving import save

__all__ = ["render", "save"]
