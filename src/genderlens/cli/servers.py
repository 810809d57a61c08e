"""`genderlens ui` and `genderlens serve`. Both run until Ctrl-C."""

import io
import re
import signal
import time
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING

from genderlens.config.arguments import Commands, add_command
from genderlens.errors import InputError

if TYPE_CHECKING:
    from genderlens.workspace.layout import Workspace


def add_commands(commands: Commands) -> None:
    """Add the commands to the parser."""
    ui, serve = add_command(commands, "ui", _ui), add_command(commands, "serve", _serve)
    ui.add_argument("--mlflow-port", type=int, default=5000, metavar="PORT", help="default: %(default)s")
    serve.add_argument("--name", default="local", help="the name in FLOW/NAME (default: %(default)s)")
    for command in (ui, serve):
        command.add_argument("--prefect-port", type=int, default=4200, metavar="PORT", help="default: %(default)s")


def _ui(arguments: Namespace, workspace: "Workspace") -> None:
    """Serve the MLflow and Prefect UIs on loopback."""
    from genderlens.console import say
    from genderlens.execution.servers import mlflow_server, prefect_server

    workspace.require_existing()
    say("Starting the servers. Ctrl-C stops them.")
    with (
        suppress(KeyboardInterrupt),
        mlflow_server(workspace, port=arguments.mlflow_port) as mlflow,
        prefect_server(workspace, port=arguments.prefect_port) as api,
    ):
        print(f"MLflow:  {mlflow}\nPrefect: {api.removesuffix('/api')}", flush=True)
        signal.pause()


def _serve(arguments: Namespace, workspace: "Workspace") -> None:
    """Register the Prefect deployments, and run a worker."""
    from genderlens.console import say
    from genderlens.execution.servers import prefect_server, service

    if not re.fullmatch(r"[\w-]+", name := arguments.name):
        raise InputError(f"--name cannot be {name!r}. Use letters, digits and hyphens.")
    workspace.params_file().validated()
    workspace.lay_out()
    say("Starting the server and the worker. Ctrl-C stops them.")
    with suppress(KeyboardInterrupt), prefect_server(workspace, port=arguments.prefect_port) as api:
        from genderlens.execution.deployments import flow_names, register_deployments

        with redirect_stdout(io.StringIO()):  # Prefect prints a table for each deployment
            pool = register_deployments(workspace, name)
        # One run at a time: a second one waits in Prefect's queue instead of meeting the workspace's lock.
        command = ["prefect", "worker", "start", "--pool", pool, "--limit", "1"]
        with service(workspace, "Prefect worker", command, env={"PREFECT_WORKER_QUERY_SECONDS": "2"}) as worker:
            print(f"Serving {', '.join(f'{flow}/{name}' for flow in flow_names(workspace))}. In another terminal:")
            print(f"  PREFECT_API_URL={api} prefect deployment run study/{name} --watch", flush=True)
            while True:
                worker.ensure_running()
                time.sleep(1)
