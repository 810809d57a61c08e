"""A server that imports its libraries once, and forks a process for each request, which therefore starts at once.

Each request has a socket of its own, which is the forked process's input and output. That process ends when the socket
closes, and the server when its own does, so nothing outlives a client that is killed.

multiprocessing's fork server will not do: it runs the client's main module again in each process, and lives for as long
as the client, whatever becomes of the code.
"""

import gc
import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, Self

import psutil

from genderlens.errors import GenderlensError
from genderlens.pipeline.parent_watchdog import PYTHON, follow_parent
from genderlens.storage import Json

Job = Callable[[], object]
"""It runs in a forked process, and returns what JSON can hold."""

_RESULT = "@result "
_GRACE_SECONDS = 5
_DYING_SECONDS = 0.5
"""A server that dies closes its sockets up to so long before its status is known."""


class ForkServer:
    """This is the client's end of `python -m arguments`, a program that calls `serve`. Any thread may use it."""

    def __init__(self, arguments: Sequence[str], *, folder: Path, log: Path) -> None:
        self._log = log
        self._control, theirs = socket.socketpair()
        log.parent.mkdir(parents=True, exist_ok=True)
        with theirs, log.open("wb") as stream:
            command = [*PYTHON, *arguments]
            self._process = subprocess.Popen(command, cwd=folder, stdin=theirs.fileno(), stdout=stream, stderr=stream)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def call(self, request: Json, read: Callable[[str], None]) -> Any:
        """Return the result of a request, or None if its process ended without one. `read` gets each printed line."""
        ours, theirs = socket.socketpair()
        result = None
        with ours, ours.makefile(encoding="utf-8", errors="replace") as lines, suppress(OSError):  # if it has stopped
            with theirs:
                ours.sendall(json.dumps(request).encode() + b"\n")
                socket.send_fds(self._control, [b"."], [theirs.fileno()])
            for line in lines:
                if line.startswith(_RESULT):
                    result = json.loads(line.removeprefix(_RESULT))
                elif line != "\n":
                    read(line)
        if result is None and self._control.fileno() >= 0:  # it has not been closed
            with suppress(subprocess.TimeoutExpired):
                if status := self._process.wait(_DYING_SECONDS):
                    raise GenderlensError(f"the fork server stopped with status {status}. See {self._log}.")
        return result

    def close(self) -> None:
        """End the server. Requests that are under way are interrupted, and killed if they take no notice."""
        self._control.close()
        self._signal_forked(signal.SIGTERM)
        try:
            self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:  # a library that is being imported can swallow the interruption
            self._signal_forked(signal.SIGKILL)
            self._process.kill()
            self._process.wait()

    def _signal_forked(self, number: signal.Signals) -> None:
        for process in (
            psutil.Process(self._process.pid).children(recursive=True) if self._process.poll() is None else ()
        ):
            with suppress(psutil.Error):
                process.send_signal(number)


def serve(prepare: Callable[[Json], Job]) -> NoReturn:
    """Answer the client on standard input until it closes. `prepare` runs here, so later jobs share what it imports."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the client hears Ctrl-C too, and then closes
    with socket.socket(fileno=os.dup(0)) as control:
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            with socket.socket(fileno=descriptors[0]) as channel, channel.makefile(encoding="utf-8") as lines:
                job = prepare(json.loads(lines.readline()))
                gc.freeze()  # or each process's collector would copy the pages that they share
                multiprocessing.get_context("fork").Process(target=_work, args=(job, channel, control)).start()
    for process in multiprocessing.active_children():
        process.join()
    os._exit(0)  # unloading the libraries would take longer than many a request


def _work(job: Job, channel: socket.socket, control: socket.socket) -> None:
    control.close()
    for descriptor in (0, 1, 2):
        os.dup2(channel.fileno(), descriptor)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    follow_parent()
    with suppress(KeyboardInterrupt):
        result = job()
        sys.stderr.flush()
        sys.stdout.write(f"\n{_RESULT}{json.dumps(result)}\n")
