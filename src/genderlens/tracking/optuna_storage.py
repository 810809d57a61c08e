"""Copies the sweeps' Optuna studies to a team's database.

A sweep writes a journal, so that it neither waits for the database nor needs it, on a cluster least of all.
"""

import hashlib
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.errors import GenderlensError, InputWarning
from genderlens.pipeline.stage import STATE

if TYPE_CHECKING:
    from optuna.storages import JournalStorage

VARIABLE = "GENDERLENS_OPTUNA_STORAGE"


def copy_studies(root: Path) -> int:
    """Copy the studies that the database lacks, as `SWEEP/HASH/STUDY` by their journals, and return their number."""
    if not (url := os.environ.get(VARIABLE)):
        return 0
    import optuna
    from sqlalchemy.exc import SQLAlchemyError

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    copied = 0
    try:
        database = optuna.storages.RDBStorage(url)
        try:
            present = set(optuna.get_all_study_names(database))
            for path in sorted((root / STATE / "optuna").glob("*.log")):
                if not (journal := _whole_journal(path)):
                    message = "this journal is damaged, so its studies are not copied. No result rests on it."
                    warnings.warn(f"{path}: {message} Delete it.", InputWarning, stacklevel=1)
                    continue
                prefix = f"{path.stem}/{hashlib.sha256(path.read_bytes()).hexdigest()[:8]}"
                for study in optuna.get_all_study_summaries(journal, include_best_trial=False):
                    if (name := f"{prefix}/{study.study_name}") in present:
                        if database.get_n_trials(database.get_study_id_from_name(name)) == study.n_trials:
                            continue
                        optuna.delete_study(study_name=name, storage=database)  # a copy that was cut short
                    optuna.copy_study(
                        from_study_name=study.study_name, from_storage=journal, to_storage=database, to_study_name=name
                    )
                    copied += 1
        finally:
            database.engine.dispose()
    except ImportError:
        raise GenderlensError(f"{VARIABLE} needs a driver. Install genderlens with its extra [postgres].") from None
    except (SQLAlchemyError, optuna.exceptions.OptunaError) as error:
        cause = str(error).partition("\n")[0][:200]
        message = f"the database of {VARIABLE} takes no studies ({cause}). They are kept for `genderlens sync`."
        raise GenderlensError(message) from None
    return copied


def _whole_journal(path: Path) -> "JournalStorage | None":
    """Open a journal, unless it is damaged. Optuna itself passes over a last line that was cut short."""
    from optuna.storages.journal import JournalFileBackend, JournalStorage

    try:
        return JournalStorage(JournalFileBackend(str(path))) if path.read_bytes().endswith(b"}\n") else None
    except (ValueError, LookupError, TypeError, AssertionError):
        return None
