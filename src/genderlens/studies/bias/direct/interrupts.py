"""Ends `genderlens bias` soon after Ctrl-C, wherever it is.

Python raises KeyboardInterrupt only between its own instructions, so not while numba compiles or LAPACK works, and at
its exit it waits for the threads that are doing so. All that the command keeps is written atomically, so it can leave.
"""

import os
import shutil
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_GRACE_SECONDS, _UNWINDING_SECONDS, _POLL_SECONDS = 0.7, 3, 0.05
_SHOW_CURSOR = "\x1b[?25h"


@contextmanager
def exit_on_interrupt(scratch: Path) -> Iterator[None]:
    """Give the block a moment to stop in order after Ctrl-C. Then delete the folder `scratch`, and end the process."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    left = threading.Event()
    with sender:
        threading.Thread(target=_watch, args=(receiver, left, scratch), daemon=True).start()
        earlier = signal.set_wakeup_fd(sender.fileno())
        try:
            yield
        finally:
            left.set()
            signal.set_wakeup_fd(earlier)


def _watch(receiver: socket.socket, left: threading.Event, scratch: Path) -> None:
    """The interpreter writes each signal's number to the socket at once, whatever the main thread is doing."""
    with receiver:
        if not any(number[0] in (signal.SIGINT, signal.SIGTERM) for number in iter(lambda: receiver.recv(1), b"")):
            return
    time.sleep(_GRACE_SECONDS)
    # Once the block is left, the caller has the interrupt, and may go on. Only this flag shows an exit that waits.
    deadline = time.monotonic() + _UNWINDING_SECONDS
    while left.is_set() and not threading._SHUTTING_DOWN:  # type: ignore[attr-defined]
        if time.monotonic() > deadline:
            return
        time.sleep(_POLL_SECONDS)
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        if not left.is_set():
            sys.stderr.write(f"{_SHOW_CURSOR}\nStopped.\n" if sys.stderr.isatty() else "Stopped.\n")
            sys.stderr.flush()
    finally:
        os._exit(1)
