"""The workspace's own Prefect and MLflow servers. PREFECT_API_URL and MLFLOW_TRACKING_URI replace them."""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import requests
from filelock import FileLock, Timeout

from genderlens.errors import GenderlensError, InputError
from genderlens.pipeline import parent_watchdog
from genderlens.pipeline.databases import command_to_set_aside, set_aside_if_damaged
from genderlens.tracking import ui_app
from genderlens.tracking.relocation import FILES
from genderlens.tracking.store import TrackingError, open_client, store_remedy, tracking_errors, tracking_uri
from genderlens.workspace.layout import Workspace

DEPLOYMENT_SERVICES = ("SCHEDULER", "LATE_RUNS", "FOREMAN", "PAUSE_EXPIRATIONS", "CANCELLATION_CLEANUP", "REPOSSESSOR")
HOST = "127.0.0.1"

_START_SECONDS = 300


@contextmanager
def prefect_server(workspace: Workspace, *, port: int | None = None, preload: Sequence[str] = ()) -> Iterator[str]:
    """Yield the API's address, having pointed this process at it. Import Prefect only inside the block.

    With a port, the server has a UI, and `genderlens ui` and `genderlens serve` share it. Without one it
    is private to a run, which therefore outlives any UI that is closed. All use one database.
    The modules `preload` are imported while the server starts, in seconds that would otherwise follow its own.
    """
    if url := os.environ.get("PREFECT_API_URL"):
        _check_external(url)
        yield url
        return
    home = workspace.state / "prefect"
    home.mkdir(parents=True, exist_ok=True)
    os.environ["PREFECT_HOME"] = str(home)
    os.environ["no_proxy"] = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), HOST]))
    with ExitStack() as stack:
        with FileLock(home / "start.lock"):  # the first start creates the schema
            ours = port is None or _take(stack, FileLock(home / f"port-{port}.lock", timeout=0))
            number = port if port and not ours else claim_port(port or 0, "--prefect-port")
            url = os.environ["PREFECT_API_URL"] = f"http://{HOST}:{number}/api"
            stack.callback(os.environ.pop, "PREFECT_API_URL")
            if ours:
                _check_database(home)
                server = stack.enter_context(_start_prefect(workspace, home, number, shared=bool(port)))
                for module in ("prefect.flow_engine", *preload):
                    import_module(module)
                try:
                    server.wait_for(f"{url}/health")
                except GenderlensError as error:
                    remedy = f"If its database is at fault, start a new one with {command_to_set_aside(home)}."
                    raise GenderlensError(f"{error} {remedy}") from None
        yield url


@contextmanager
def mlflow_server(workspace: Workspace, *, port: int) -> Iterator[str]:
    """Yield the address of an MLflow UI."""
    store = tracking_uri(workspace.root)
    if store.startswith(("http://", "https://")):
        yield store
        return
    url = f"http://{HOST}:{claim_port(port, '--mlflow-port')}"
    try:
        with tracking_errors():
            open_client(workspace.root)
    except TrackingError as error:
        raise GenderlensError(f"MLflow's store does not open ({error}). {store_remedy(workspace.root)}") from None
    arguments = ["mlflow", "server", "--host", HOST, "--port", url.rpartition(":")[2], "--workers", "1"]
    env = {
        "MLFLOW_BACKEND_STORE_URI": store,  # not an argument, where a password would show
        "MLFLOW_ARTIFACTS_DESTINATION": str(workspace.root / FILES),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    with service(workspace, "MLflow server", [*arguments, "--app-name", ui_app.NAME], env=env) as server:
        server.wait_for(f"{url}/health")
        yield url


def _start_prefect(workspace: Workspace, home: Path, port: int, *, shared: bool) -> AbstractContextManager["Service"]:
    """A run's private server starts as Prefect's own temporary one does, in two thirds of the command's time."""
    address = ["--host", HOST, "--port", str(port)]
    if shared:
        env = {"UI_STATIC_DIRECTORY": str(home / "ui"), "UI_SHOW_PROMOTIONAL_CONTENT": "false"}
        name, arguments = "Prefect server", ["prefect", "server", "start", *address, "--analytics-off", "--ui"]
    else:  # it has no deployments to watch over, and no page on which to make a block
        services = (f"SERVICES_{each}_ENABLED" for each in DEPLOYMENT_SERVICES)
        env = dict.fromkeys([*services, "UI_ENABLED", "ANALYTICS_ENABLED", "REGISTER_BLOCKS_ON_START"], "false")
        application = ["--factory", f"{__package__}.run_server:create_app"]
        name, arguments = "Prefect run server", ["uvicorn", *application, *address, "--no-access-log"]
    return service(workspace, name, arguments, env={f"PREFECT_SERVER_{key}": value for key, value in env.items()})


def _check_database(home: Path) -> None:
    consequence = "It held the history of the runs, and no result. `genderlens serve` registers the deployments again."
    set_aside_if_damaged(database := home / "prefect.db", consequence)
    if not database.exists():
        (home / "memo_store.toml").unlink(missing_ok=True)  # or Prefect takes the new database to be filled already


def _check_external(url: str) -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise InputError(f"no Prefect server answers at {url} ({error}). Start it, or unset PREFECT_API_URL.")


def _take(stack: ExitStack, lock: FileLock) -> bool:
    """Take the lock, unless another command of this workspace holds it, and so runs the server."""
    try:
        stack.enter_context(lock)
    except Timeout:
        return False
    return True


@dataclass(frozen=True)
class Service:
    """A service is a server or a worker in a process of its own."""

    name: str
    process: subprocess.Popen[bytes]
    log: Path

    def ensure_running(self) -> None:
        """Raise an error that names the log if the process has ended."""
        if self.process.poll() is not None:
            raise GenderlensError(f"the {self.name} stopped with status {self.process.returncode}. See {self.log}.")

    def wait_for(self, url: str) -> None:
        """Wait until this address answers."""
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
            [*parent_watchdog.PYTHON, parent_watchdog.__name__, *arguments],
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
            process.wait(parent_watchdog.STOP_SECONDS)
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
    """Return the port if it is free, or any free port for 0. An error tells the user to change `option`."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((HOST, port))
        except (OSError, OverflowError) as error:
            raise InputError(f"port {port} cannot be used ({error}). Choose another with {option}.") from error
        return int(probe.getsockname()[1])
