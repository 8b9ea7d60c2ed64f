"""The languages whose tools mst knows. A new one is a module here and an entry in this list."""

from maestro.checks.toolchains import go, node, python, rust
from maestro.checks.toolchains.base import Toolchain

TOOLCHAINS: tuple[Toolchain, ...] = (python, node, go, rust)
