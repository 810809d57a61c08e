"""Ends a process with the one that started it, even after `kill -9`.

The parent holds a pipe or a socket to the child's standard input open, and writes no more to it. `python -m` on this
module runs the module that is named next, and ends its whole process group in that way.
"""

import os
import runpy
import signal
import stat
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

from genderlens.pipeline.environment import collect_less_garbage

# Without -P, a user's file in the workspace, such as random.py, would be imported in place of a library.
PYTHON = (sys.executable, "-P", "-m")
STOP_SECONDS = 20


def follow_parent(end: Callable[[], None] = lambda: os._exit(1)) -> None:
    """Call `end` as soon as the pipe from the parent closes."""

    def follow() -> None:
        with suppress(ConnectionError):  # a socket that is closed with output unread is reset
            while os.read(0, 1024):
                pass
        end()

    if stat.S_IFMT(os.fstat(0).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK):
        Thread(target=follow, daemon=True).start()


def _end_group() -> None:
    os.killpg(0, signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os.killpg(0, signal.SIGKILL)


if __name__ == "__main__":
    collect_less_garbage()
    follow_parent(_end_group)
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
