"""Remove secrets and private names from text, and leave the rest readable."""

from maestro.solutions.scrub.scrubber import Leak, Scrubber

__all__ = ["Leak", "Scrubber"]
