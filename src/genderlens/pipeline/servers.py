"""The workspace's own Prefect and MLflow servers. PREFECT_API_URL and MLFLOW_TRACKING_URI replace them."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib import import_module

from filelock import FileLock, Timeout

from genderlens.errors import InputError
from genderlens.pipeline.mlflow_store import open_client, tracking_uri
from genderlens.pipeline.services import HOST, claim_port, service
from genderlens.pipeline.workspace import Workspace

_DEPLOYMENT_SERVICES = ("SCHEDULER", "LATE_RUNS", "FOREMAN", "PAUSE_EXPIRATIONS", "CANCELLATION_CLEANUP", "REPOSSESSOR")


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
            number = claim_port(port or 0, "--prefect-port") if ours else port
            url = os.environ["PREFECT_API_URL"] = f"http://{HOST}:{number}/api"
            stack.callback(os.environ.pop, "PREFECT_API_URL")
            if ours:
                arguments = ["prefect", "server", "start", "--host", HOST, "--port", str(number), "--analytics-off"]
                env = {
                    "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(home / "ui"),
                    "PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT": "false",
                }
                if not port:  # it has no deployments to watch over
                    env |= {f"PREFECT_SERVER_SERVICES_{each}_ENABLED": "false" for each in _DEPLOYMENT_SERVICES}
                name = "Prefect server" if port else "Prefect run server"
                server = stack.enter_context(
                    service(workspace, name, [*arguments, "--ui" if port else "--no-ui"], env=env)
                )
                for module in ("prefect.flow_engine", *preload):
                    import_module(module)
                server.wait_for(f"{url}/health")
        yield url


@contextmanager
def mlflow_server(workspace: Workspace, *, port: int) -> Iterator[str]:
    """Yield the address of an MLflow UI."""
    store = tracking_uri(workspace)
    if store.startswith(("http://", "https://")):
        yield store
        return
    url = f"http://{HOST}:{claim_port(port, '--mlflow-port')}"
    open_client(workspace)
    arguments = ["mlflow", "server", "--host", HOST, "--port", url.rpartition(":")[2], "--workers", "1"]
    env = {
        "MLFLOW_BACKEND_STORE_URI": store,  # not an argument, where a password would show
        "MLFLOW_ARTIFACTS_DESTINATION": str(workspace.state / "mlflow-artifacts"),
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    with service(workspace, "MLflow server", arguments, env=env) as server:
        server.wait_for(f"{url}/health")
        yield url


def _check_external(url: str) -> None:
    from prefect import get_client

    with get_client(sync_client=True) as client:
        if error := client.api_healthcheck():
            raise InputError(f"no Prefect server answers at {url} ({error}). Start it, or unset PREFECT_API_URL.")


def _take(stack: ExitStack, lock: FileLock) -> bool:
    """False if another command of this workspace holds the lock, and so runs the server."""
    try:
        stack.enter_context(lock)
    except Timeout:
        return False
    return True
