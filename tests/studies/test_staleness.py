"""Which stages an edit to the code, the wording or the catalogue makes stale."""

import shutil

import pytest

from genderlens.config.yamlfile import format_yaml
from genderlens.workspace.preparation import Request, edited_params
from support.study import PACKAGE, new_workspace

EVERYTHING = {
    "gender.corpora": {"es": "eltec-es", "synthetic": "synthetic"},
    "gender.conditions": ["forms", "neutral"],
    "gender.windows": [2, 5],
    "gender.vectors": {"mine": {"language": "es"}},
    "bias.change.robustness": True,
    "bias.others": {"eltec-es": {"counts": {"language": "es"}}},
}
WORDING = sorted(
    path.relative_to(PACKAGE).as_posix()
    for path in (
        *PACKAGE.glob("report/*.*"),
        *PACKAGE.glob("studies/*/report/*.*"),
        *PACKAGE.glob("studies/*/report/whorf/*.*"),
        *PACKAGE.glob("studies/*/report/explorer/*.*"),
    )
    if not (path.name == "terminal.py" and "studies" in path.parts)  # only the direct commands print it
    and path.name != "folder.py"  # a stage has a folder of its own
)


def stages_of(root, label):
    """The stages of every step, in a workspace whose catalogue has this label for all that it names."""
    datasets = {
        name: {"title": label, "holds": [kind], "path": "x"}
        for name, kind in (("mine", "vectors"), ("un-debates", "dated"))
    }
    workspace = new_workspace(root)
    languages = {"es": workspace.catalogue().languages["es"].model_dump() | {"name": label}}
    (root / "data/catalogue.yaml").write_text(format_yaml({"datasets": datasets, "languages": languages}))
    requests = (Request(overrides=EVERYTHING | {"gender.annotator": name}) for name in ("stanza", "distilled"))
    graphs = [workspace.graph(edited_params(workspace, request).validated()) for request in requests]
    stages = {stage.step.name: stage for graph in graphs for stage in graph.stages.values()}
    assert stages.keys() == {"report", *workspace.steps}
    return stages


@pytest.fixture(scope="module")
def stages(tmp_path_factory):
    return stages_of(tmp_path_factory.mktemp("study"), "A label")


def edited(folder, files, addition):
    package = shutil.copytree(PACKAGE, folder / "genderlens", ignore=shutil.ignore_patterns("__pycache__"))
    for file in files:
        assert (package / file).exists()
        with (package / file).open("a") as stream:
            stream.write(addition + "\n")
    return folder


@pytest.mark.parametrize(
    ("file", "addition", "stale"),
    [
        ("probing/mlp.py", "X = 1", {"probe", "evidence", "lookup", "own_probe", "own_dimension"}),
        ("probing/mlp.py", "# a comment", set()),
        ("diachronic/inference/cpu.py", "X = 1", {"smooth", "refit", "baselines"}),
        ("diachronic/measures/baselines.py", "X = 1", {"baselines"}),
        ("diachronic/change/constant_drift.py", "X = 1", {"bias"}),
        ("diachronic/counts/ngrams.py", "X = 1", {"index", "lemmatise", "count"}),
        ("morphology/tagger/scoring.py", "X = 1", {"tagger", "score", "annotate", "lemmatise"}),
        ("morphology/tagger/crf.py", "X = 1", {"tagger", "score", "lemmatise"}),
        ("tracking/publisher.py", "X = 1", set()),
        ("compatibility/moved.py", "X = 1", set()),
    ],
)
def test_a_change_of_code_makes_just_its_stages_stale(stages, tmp_path, file, addition, stale):
    source = edited(tmp_path, [file], addition)
    found = {step for step, stage in stages.items() if stage.fingerprint(source=source) != stage.fingerprint()}
    assert found - ({"report"} if stale else set()) == stale  # the report follows any stage that is stale


def test_rewording_makes_only_the_report_stale_and_it_sees_every_file(stages, tmp_path):
    source = edited(tmp_path, WORDING, "LABEL = 'reworded'")
    assert [step for step, stage in stages.items() if stage.fingerprint(source=source) != stage.fingerprint()] == [
        "report"
    ]
    before, after = (stages["report"].fingerprint(source=each).splitlines() for each in (None, source))
    assert len(set(after) - set(before)) == len(WORDING)


def test_a_new_title_or_name_in_the_catalogue_makes_only_the_report_stale(stages, tmp_path):
    renamed = stages_of(tmp_path, "Another label")
    assert [step for step, stage in stages.items() if stage.fingerprint() != renamed[step].fingerprint()] == ["report"]
