"""`python -m` on this module runs the module named next, which then spends less time on garbage.

With `--group` first, that process leads a group, which ends when its parent does.
"""

import runpy
import sys

from genderlens.pipeline.environment import collect_less_garbage
from genderlens.pipeline.lifeline import end_group, follow_parent

if __name__ == "__main__":
    collect_less_garbage()
    del sys.argv[0]
    if sys.argv[0] == "--group":
        del sys.argv[0]
        follow_parent(end_group)
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
