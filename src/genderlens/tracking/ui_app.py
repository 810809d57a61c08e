"""MLflow's server as `genderlens ui` runs it, with the defaults of one who trains models.

In a browser that is new to it, MLflow's UI opens every experiment on a page for tracing language models, beside a
chat panel. It keeps both choices in the browser and has no setting for them, so its first page sets them, once.
"""

from pathlib import Path
from typing import Any

NAME = "genderlens"
"""This is the application's name for `mlflow server --app-name`, as pyproject.toml declares it."""

_DEFAULTS = """<script>try {
  localStorage["mlflow.workflowType_v1"] ??= '"machine_learning"';
  localStorage["mlflow.assistant.fab.autoOpenedOnFirstLoad_v1"] ??= "true";
} catch {}</script>"""


def create_app() -> Any:
    """Return MLflow's own application, whose first page also has that script."""
    from flask import request
    from mlflow.server import app as pages
    from mlflow.server.fastapi_app import app

    @pages.before_request
    def first_page() -> str | None:
        if request.path != "/" or not (index := Path(f"{pages.static_folder}/index.html")).exists():
            return None
        return index.read_text("utf-8").replace("</head>", f"{_DEFAULTS}</head>", 1)

    return app
