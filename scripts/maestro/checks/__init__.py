"""Verification: run a project's own checks, and judge one exact tree by their records."""
