import sys

from genderlens.cli import main

if __name__ == "__main__":  # annotation's worker processes import this module too
    sys.exit(main())
