import sys

from genderlens.cli import main

sys.exit(main())
