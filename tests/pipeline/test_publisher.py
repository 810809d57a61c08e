import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from genderlens.errors import InputError
from genderlens.studies.registry import open_workspace
from genderlens.tracking.labels import label_filter, labelled
from genderlens.tracking.runs import Run
from genderlens.tracking.store import open_client


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return open_workspace(tmp_path_factory.mktemp("workspace"))


def runs_of(workspace, kind, condition=""):
    client = open_client(workspace.root)
    return client.search_runs([client.get_experiment_by_name(f"genderlens-{kind}").experiment_id], condition)


def never():
    raise AssertionError("a published result was described again")


def test_several_runs_of_one_result_are_published_once_even_if_cut_short(workspace):
    first, second, third = (Run(name, {}, {"accuracy": 0.5}, {}) for name in "abc")
    broken = Run("b", {}, {}, {}, files=[workspace.root / "absent"])
    publisher = workspace.publisher()
    assert "absent" in publisher.publish_runs("classifier", "1", lambda: [first, broken, third])
    assert publisher.publish_runs("classifier", "1", lambda: [first, second, third]) is None
    assert publisher.publish_runs("classifier", "1", never) is None
    runs = runs_of(workspace, "classifier")
    assert sorted((run.info.run_name, run.info.status, run.data.tags["kind"]) for run in runs) == [
        (name, "FINISHED", "classifier") for name in "abc"
    ]


def test_a_run_of_the_first_release_counts_as_published(workspace):
    client = open_client(workspace.root)
    tags = {"genderlens.result": "2", "kind": "embedding"}
    client.set_terminated(client.create_run(client.create_experiment("genderlens-embedding"), tags=tags).info.run_id)
    assert workspace.publisher().publish_runs("embedding", "2", never) is None
    assert len(runs_of(workspace, "embedding")) == 1
    assert "mlflow.sharedViewState.genderlens" in client.get_experiment_by_name("genderlens-embedding").tags


def test_children_written_together_are_those_that_mlflows_client_writes(workspace):
    curves = {"loss_by_epoch": [(2, 0.25), (1, 0.5), (10, 0.125)]}
    child = Run("a/ñ's", {"depth": 1, "rate": None}, {"accuracy": 1, "zero": 0.0}, curves, {"caution": "it's 5%"})
    diverged = Run("other", {}, {"loss": float("nan")}, {})  # which only the client can store
    for digest, children in (("together", [child]), ("one by one", [child, diverged])):
        parent = Run("a", {}, {}, {}, children=children)
        assert workspace.publisher().publish_runs("sweep", digest, lambda parent=parent: [parent]) is None

    def rows(run):
        own = {run.info.run_id, run.data.tags["mlflow.parentRunId"], run.data.tags["genderlens.result"]}
        with closing(sqlite3.connect(workspace.root / ".genderlens/mlflow.db")) as database:
            database.row_factory = sqlite3.Row
            return [
                sorted(
                    str({key: row[key] for key in row.keys() if key != "timestamp" and row[key] not in own}).replace(  # noqa: SIM118
                        run.info.run_id, ""
                    )
                    for row in database.execute(f"SELECT * FROM {table} WHERE run_uuid = ?", [run.info.run_id])
                )
                for table in ("runs", "tags", "params", "metrics", "latest_metrics")
            ]

    first, second = map(rows, (run for run in runs_of(workspace, "sweep") if run.info.run_name == child.name))
    assert first == second and all(first)
    assert [run.info.run_name for run in runs_of(workspace, "sweep")][:2] == ["a", "a"]


def test_a_label_names_every_result_of_its_run_and_takes_none_from_an_earlier_set(workspace):
    def publish(label, *names):
        for name in names:
            run = Run(name, {}, {}, {})
            runs = [replace(run, children=[replace(run, name="child")])]
            assert workspace.publisher(label=label).publish_runs("labelled", name, lambda runs=runs: runs) is None

    def found(condition):
        return sorted(run.info.run_name for run in runs_of(workspace, "labelled", condition))

    odd = ("it's `50%`/..", "it's `50$`/..")
    publish(None, "shared", "unnamed")
    publish("año 1", "shared", "old")
    with labelled(odd[0]):
        publish(None, "shared", "new")
    publish(odd[1], "new")
    publish(None, "shared")
    assert [found(label_filter(label)) for label in ("año 1", *odd)] == [["old", "shared"], ["new", "shared"], ["new"]]
    firsts = {run.info.run_name: run.data.tags.get("label") for run in runs_of(workspace, "labelled")}
    assert firsts == {"shared": "año 1", "old": "año 1", "new": odd[0], "unnamed": None, "child": None}


@pytest.mark.parametrize("label", ["", " ", "two\nlines", "x" * 101])
def test_a_label_is_one_short_line(workspace, label):
    with pytest.raises(InputError, match="a label cannot be"):
        workspace.publisher(label=label)
