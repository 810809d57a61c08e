"""`genderlens ui` and `genderlens serve`. Both run until Ctrl-C."""

import io
import re
import signal
import time
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from pathlib import Path

from genderlens.errors import InputError
from genderlens.pipeline.console import say
from genderlens.pipeline.servers import mlflow_server, prefect_server
from genderlens.pipeline.services import service
from genderlens.pipeline.workspace import Workspace


def ui(arguments: Namespace) -> None:
    workspace = Workspace.existing(Path.cwd())
    say("Starting the servers. Ctrl-C stops them.")
    with (
        suppress(KeyboardInterrupt),
        mlflow_server(workspace, port=arguments.mlflow_port) as mlflow,
        prefect_server(workspace, port=arguments.prefect_port) as api,
    ):
        print(f"MLflow:  {mlflow}\nPrefect: {api.removesuffix('/api')}", flush=True)
        signal.pause()


def serve(arguments: Namespace) -> None:
    if not re.fullmatch(r"[\w-]+", arguments.name):
        raise InputError(f"--name cannot be {arguments.name!r}. Use letters, digits and hyphens.")
    workspace = Workspace.find(Path.cwd())
    workspace.params_file().validated()
    workspace.lay_out()
    say("Starting the server and the worker. Ctrl-C stops them.")
    with suppress(KeyboardInterrupt), prefect_server(workspace, port=arguments.prefect_port) as api:
        from genderlens.pipeline.deployments import FLOW_NAMES, register_deployments

        with redirect_stdout(io.StringIO()):  # Prefect prints a table for each deployment
            pool = register_deployments(workspace, arguments.name)
        # One run at a time: a second one waits in Prefect's queue instead of meeting the workspace's lock.
        command = ["prefect", "worker", "start", "--pool", pool, "--limit", "1"]
        with service(workspace, "Prefect worker", command, env={"PREFECT_WORKER_QUERY_SECONDS": "2"}) as worker:
            print(f"Serving {', '.join(f'{flow}/{arguments.name}' for flow in FLOW_NAMES)}. In another terminal:")
            print(f"  PREFECT_API_URL={api} prefect deployment run study/{arguments.name} --watch", flush=True)
            while True:
                worker.ensure_running()
                time.sleep(1)
