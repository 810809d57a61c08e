"""The Prefect server that one run starts for itself. It is Prefect's own, less two costs that a run has no use for."""

import sqlite3
import warnings
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from alembic.runtime.environment import EnvironmentContext
from alembic.script import ScriptDirectory
from prefect.server.api import server
from prefect.server.database import provide_database_interface
from prefect.server.database.alembic_commands import alembic_config
from sqlalchemy import create_engine, make_url
from sqlalchemy.exc import SAWarning

from genderlens.storage import atomic


def create_app() -> Any:
    """Return the server's application, for uvicorn.

    It has no worker for Prefect's queue of chores, whose polling takes 2% of a core. Those chores concern deployments
    and old history, and the server of `genderlens ui` or `genderlens serve` sees to them.
    """
    address = make_url(provide_database_interface().database_config.connection_url)
    path = Path(address.database or "")
    if address.get_backend_name() == "sqlite" and path.is_absolute() and not path.exists():
        create_database(path)
    vars(server)["background_worker"] = lambda *_, **__: nullcontext()
    return server.create_app()


def create_database(path: Path) -> None:
    """Apply Prefect's migrations in memory, and save the result. Its own way hands 9,000 statements to a thread."""
    config, database = alembic_config(), provide_database_interface()
    script = ScriptDirectory(ScriptDirectory.from_config(config).dir, version_locations=[database.orm.versions_dir])
    steps = EnvironmentContext(config, script, fn=lambda revision, _: script._upgrade_revs("head", revision))
    with closing(sqlite3.connect(":memory:")) as memory, warnings.catch_warnings(action="ignore", category=SAWarning):
        with create_engine("sqlite://", creator=lambda: memory).connect() as connection, steps:
            steps.configure(connection, target_metadata=database.Base.metadata, transaction_per_migration=True)
            steps.run_migrations()
            connection.commit()
        with atomic(path) as scratch, closing(sqlite3.connect(scratch)) as file:
            memory.backup(file)
