"""`python -m` on this module runs the module named next, which then spends less time on garbage, and DVC on YAML.

With `--group` first, that process leads a group, which ends when its parent does.
"""

import runpy
import sys

from genderlens.pipeline.environment import collect_less_garbage
from genderlens.pipeline.lifeline import end_group, follow_parent


def _read_lock_quickly() -> None:
    """After a stage DVC reads dvc.lock again, with a slow parser that would keep comments. That file has none."""
    from dvc.utils.serialize import _yaml

    _yaml.parse_yaml_for_update = _yaml.parse_yaml


if __name__ == "__main__":
    collect_less_garbage()
    del sys.argv[0]
    if sys.argv[0] == "--group":
        del sys.argv[0]
        follow_parent(end_group)
    if sys.argv[0] == "dvc" and "repro" in sys.argv:
        _read_lock_quickly()
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
