"""Runs DVC's command line, which then spends less time on garbage and on YAML."""

import sys

from dvc.cli import main

from genderlens.pipeline.environment import collect_less_garbage

collect_less_garbage()
if "repro" in sys.argv:
    from dvc.utils.serialize import _yaml

    # After a stage DVC reads dvc.lock again, with a slow parser that would keep comments. That file has none.
    _yaml.parse_yaml_for_update = _yaml.parse_yaml
sys.exit(main())
