"""`python -m backtrack` is the `backtrack` command."""

import sys

from backtrack.cli import main

if __name__ == "__main__":
    sys.exit(main())
