"""The Prefect flows. Each runs its part of the DVC graph, and returns the stages that it computed.

Parameters edit params.yaml, as `genderlens run --set` does. One left empty keeps the file's value.
"""

from pathlib import Path
from typing import Any

from prefect import flow

from genderlens.flows import STUDIES, AnyCondition, Profile, Request, run_graph


@flow
def data(workspace: Path, profile: Profile | None = None, overrides: dict[str, Any] | None = None) -> list[str]:
    """Get and verify the datasets, so that plain `dvc repro` works.

    Args:
        workspace: The folder with params.yaml.
        profile: Which data to use, and at what size.
        overrides: Other settings, by their dotted keys.
    """
    return run_graph(workspace, Request(profile, None, overrides or {}), data_only=True)


@flow
def gender(
    workspace: Path,
    profile: Profile | None = None,
    conditions: list[AnyCondition] | None = None,
    windows: list[int] | None = None,
    overrides: dict[str, Any] | None = None,
    label: str | None = None,
) -> list[str]:
    """Is a noun's grammatical gender predictable from its contexts? (Kann 2019)

    Args:
        conditions: The corpus conditions to compare.
        windows: The skip-gram window sizes.
        label: A name for this set of runs in MLflow.
    """
    named = {"gender.conditions": conditions, "gender.windows": windows}
    return run_graph(workspace, Request(profile, ["gender"], _merged(overrides, named), label))


@flow
def bias(
    workspace: Path,
    profile: Profile | None = None,
    words: list[str] | None = None,
    overrides: dict[str, Any] | None = None,
    by: str | None = None,
    unit: str | None = None,
    controls: list[str] | None = None,
    where: dict[str, Any] | None = None,
    discover: bool | None = None,
    label: str | None = None,
) -> list[str]:
    """How do words move along the gender direction over time? (Li, Bamler & Mandt)

    Args:
        words: The words to follow.
        by: The column of the main corpus whose values are the groups to compare.
        unit: The column that names what was sampled, such as the speaker.
        controls: The columns to hold fixed between the groups.
        where: A value, or a list of them, for each of some columns. Only those documents are tested.
        discover: Whether to search the vocabulary for words that differ or change.
        label: A name for this set of runs in MLflow.
    """
    groups = {"by": by, "controls": controls, "where": where, "discover": discover}
    named = {"bias.words": words, "bias.change.unit": unit} | {f"bias.groups.{key}": own for key, own in groups.items()}
    return run_graph(workspace, Request(profile, ["bias"], _merged(overrides, named), label))


@flow
def study(
    workspace: Path, profile: Profile | None = None, overrides: dict[str, Any] | None = None, label: str | None = None
) -> list[str]:
    """All studies, side by side, with one report.

    Args:
        label: A name for this set of runs in MLflow.
    """
    return run_graph(workspace, Request(profile, STUDIES, overrides or {}, label))


def _merged(overrides: dict[str, Any] | None, named: dict[str, Any]) -> dict[str, Any]:
    return (overrides or {}) | {key: value for key, value in named.items() if value is not None}
