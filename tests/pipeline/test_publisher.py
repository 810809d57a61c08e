import pytest

from genderlens.studies.registry import open_workspace
from genderlens.tracking.runs import Run
from genderlens.tracking.store import open_client


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    return open_workspace(tmp_path_factory.mktemp("workspace"))


def runs_of(workspace, kind):
    client = open_client(workspace.root)
    return client.search_runs([client.get_experiment_by_name(f"genderlens-{kind}").experiment_id])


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
