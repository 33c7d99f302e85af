#!/usr/bin/env python3
"""The `termgrove` command, for use in a checkout."""

from searchui.cli import main

if __name__ == "__main__":
    main()
