"""Runs DVC's command line, which then spends less time on garbage."""

import sys

from dvc.cli import main

from genderlens.pipeline.environment import collect_less_garbage

collect_less_garbage()
sys.exit(main())
