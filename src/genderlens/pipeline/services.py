"""Background processes on loopback, started with patience and stopped cleanly."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import requests

from genderlens.errors import GenderlensError, InputError
from genderlens.pipeline import launcher, lifeline
from genderlens.pipeline.workspace import Workspace

HOST = "127.0.0.1"

_START_SECONDS = 300


@dataclass(frozen=True)
class Service:
    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def ensure_running(self) -> None:
        if self.process.poll() is not None:
            raise GenderlensError(f"the {self.name} stopped with status {self.process.returncode}. See {self.log}.")

    def wait_for(self, url: str) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not _answers(url):
            self.ensure_running()
            if time.monotonic() > deadline:
                raise GenderlensError(f"the {self.name} did not answer within {_START_SECONDS} s. See {self.log}.")
            time.sleep(0.2)


@contextmanager
def service(
    workspace: Workspace, name: str, arguments: Sequence[str], *, env: Mapping[str, str] | None = None
) -> Iterator[Service]:
    """Run `python -m arguments` for the length of the block.

    It gets its own process group, so Ctrl-C reaches it only after its clients have said goodbye.
    """
    log = workspace.state / "logs" / f"{name.lower().replace(' ', '-')}.log"
    log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("wb") as stream:
        process = subprocess.Popen(
            [*lifeline.PYTHON, launcher.__name__, "--group", *arguments],
            cwd=workspace.root,
            env={**os.environ, **(env or {})},
            stdin=subprocess.PIPE,
            stdout=stream,
            stderr=stream,
            start_new_session=True,
        )
    try:
        yield Service(name, process, log)
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait(lifeline.STOP_SECONDS)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


def _answers(url: str) -> bool:
    with requests.Session() as session:
        session.trust_env = False  # a proxy cannot reach loopback
        try:
            return session.get(url, timeout=5).ok
        except requests.RequestException:
            return False


def claim_port(port: int, option: str) -> int:
    """The port if it is free. For 0, any free port."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except (OSError, OverflowError) as error:
            raise InputError(f"port {port} cannot be used ({error}). Choose another with {option}.") from error
        return int(probe.getsockname()[1])
