#!/usr/bin/env python3
"""The one entry point."""

import sys

from maestro.cli.main import main

sys.exit(main())
