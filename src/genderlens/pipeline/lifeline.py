"""Ends a process with the one that started it, even after `kill -9`.

The parent holds a pipe to its standard input open, and never writes to it.
"""

import os
import signal
import stat
import sys
import time
from collections.abc import Callable
from threading import Thread

# Without -P, a user's file in the workspace, such as random.py, would be imported in place of a library.
PYTHON = (sys.executable, "-P", "-m")
STOP_SECONDS = 20


def follow_parent(end: Callable[[], None] = lambda: os._exit(1)) -> None:
    def follow() -> None:
        while os.read(0, 1024):
            pass
        end()

    if stat.S_ISFIFO(os.fstat(0).st_mode):
        Thread(target=follow, daemon=True).start()


def end_group() -> None:
    os.killpg(0, signal.SIGTERM)
    time.sleep(STOP_SECONDS)
    os.killpg(0, signal.SIGKILL)
