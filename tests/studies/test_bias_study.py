"""The bias study's graph, and its stages run in this process on two small corpora."""

import json
import shutil

import pytest

import genderlens
from genderlens.config.schema import flatten
from genderlens.config.yamlfile import format_yaml
from genderlens.diachronic.measures.explorer_index import ExplorerIndex
from genderlens.execution.stage_command import execute
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import RECORD
from genderlens.progress import silent
from genderlens.studies.bias.analysis import Analysis
from genderlens.studies.bias.report.section import BiasSection
from genderlens.studies.bias.steps import EXPLORER_INDEX
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params
from support.handmade import PAIRS, dated_table
from support.reports import svg_only
from support.study import new_workspace, summary

SHARES = {"engineer": 0.1, "steel": 0.2, "bridge": 0.1, "nurse": 0.9, "ward": 0.8, "linen": 0.7}
TESTS = {"<i>work</i>": {"x": ["engineer", "steel"], "y": ["nurse", "ward"], "a": ["he", "man"], "b": ["she", "woman"]}}
FILES = {
    "yearly.csv": ("dated", dated_table(range(1975, 1985), shift_at=5)),
    "monthly.csv": ("dated", dated_table([f"1990-{month:02}-01" for month in range(1, 7)], shift_at=3)),
    "jobs.csv": (
        "occupations",
        "census year,occupation,female\n" + "".join(f"1980,{w},{s}\n" for w, s in SHARES.items()),
    ),
    "tests.json": ("associations", json.dumps(TESTS)),
}
SETTINGS = {
    "studies": ["bias"],
    "bias.ratings": None,
    "bias": {
        "corpus": "yearly",
        "words": ["clerk", "nurse"],
        "occupations": "jobs",
        "associations": "tests",
        "smoothing": {"dimensions": 4, "diffusion": 0.03, "tolerance": 0.001, "checkpoint_seconds": 0},
        "baselines": {"methods": ["smoothing", "static"]},
        "trajectories": {"min_pair_count": 5, "min_ranked_count": 20, "min_listed_count": 5, "top": 2},
        "nulls": {"replicates": 39},
        "others": {
            "monthly": {
                "counts": {"first_year": 1990, "last_year": 1990, "period_months": 1},
                "smoothing": {"steps": 5},
                "baselines": {"methods": []},
            }
        },
    },
}


@pytest.fixture(scope="module")
def studied(tmp_path_factory):
    root = tmp_path_factory.mktemp("bias")
    (root / "data").mkdir()
    datasets = {}
    for name, (kind, text) in FILES.items():
        (root / "data" / name).write_text(text)
        datasets[name.partition(".")[0]] = {"title": name, "holds": [kind], "path": f"data/{name}"}
    (root / "data" / "catalogue.yaml").write_text(format_yaml({"datasets": datasets}))
    (root / "data" / "pairs.tsv").write_text("male\tfemale\n" + "".join("\t".join(pair) + "\n" for pair in PAIRS))
    workspace = new_workspace(root, SETTINGS)
    params = workspace.params_file().validated()
    with svg_only():
        for stage in workspace.graph(params).stages.values():
            execute(workspace, stage, params, threads=1, progress=silent)
    return workspace


def described(workspace, corpus):
    return workspace.describe_runs(workspace.root, Record.load(workspace.root / f"artifacts/bias-{corpus}" / RECORD))[0]


def test_the_report_holds_every_measure_of_each_corpus(studied):
    results = summary(studied.root)
    main, other = results["bias"], results["bias_others"]["monthly"]
    assert main["words"]["clerk"]["shift_year"] == 1980
    assert main["occupations"]["correlation"][-1] > 0.8
    assert main["weat"][0]["effect_size"][-1] > 1
    assert (len(other["years"]), other["baselines"]) == (6, None)
    assert [warning.partition(":")[0] for warning in results["warnings"] if "converged" in warning] == ["monthly.csv"]
    folder = studied.root / "results"
    figures = {path.stem for path in (folder / "figures").iterdir()}
    assert {"bias-corpora", "bias-census", "bias-weat", "bias-without-pair", "bias-monthly-direction"} <= figures
    assert {"held-out", "nulls", "relative-norm", "monthly-nulls"} <= {path.stem for path in folder.glob("tables/*")}
    page = (folder / "report.html").read_text("utf-8")
    assert page.count("<img") == len(figures)
    assert "&lt;i&gt;work" in page
    assert "<i>" not in page


def test_results_take_the_explorers_indexes_by_corpus_or_from_the_workspace(studied):
    def explored(results):
        (section,) = (each for each in results._report._sections if isinstance(each, BiasSection))
        return {corpus["name"]: corpus for corpus in section.explorer}

    found, index = summary(studied.root), ExplorerIndex.load(studied.root / "artifacts/bias-monthly" / EXPLORER_INDEX)
    stored = explored(genderlens.load_results(studied.root))
    assert list(stored) == ["yearly.csv", "monthly.csv"]
    assert explored(genderlens.Results(found)) == {}
    given = {"monthly": index}
    for results in (genderlens.Results(found, None, given), genderlens.Results(found, atlases=given)):
        assert explored(results) == {"monthly.csv": stored["monthly.csv"]}


def test_each_corpus_is_a_run_under_the_main_keys(studied):
    main, other = described(studied, "yearly"), described(studied, "monthly")
    results = summary(studied.root)["bias"]
    for method, value in results["baselines"]["likelihood"].items():
        assert main.metrics[f"held_out_{method}"] == value
    for name, test in results["nulls"]["direction"].items():
        assert main.metrics[f"p_{name}"] == test["p_value"]
    assert (main.name, main.metrics["converged"], other.metrics["converged"]) == ("yearly/1975-1984", 1, 0)
    assert (main.params["bias.smoothing.steps"], other.params["bias.smoothing.steps"]) == (1000, 5)
    assert [step for step, _ in other.curves["similarity_by_period"]] == [1, 2, 3, 4, 5, 6]


def test_the_stages_the_command_and_python_give_the_same_result(studied, command):
    bias, data = studied.params_file().validated().bias, studied.root / "data"
    settings = flatten({f"bias.{key}": getattr(bias, key) for key in ("counts", "smoothing", "trajectories", "nulls")})
    corpus, pairs, jobs, tests = (data / name for name in ("yearly.csv", "pairs.tsv", "jobs.csv", "tests.json"))
    options = [f"--words={','.join(bias.words)}", f"--pairs={pairs}", f"--occupations={jobs}", f"--weat={tests}"]
    options += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    printed = json.loads(command("bias", corpus, "--json", "--no-cache", *options).out)
    lists = {"pairs": pairs, "occupations": jobs, "associations": tests}
    returned = genderlens.bias(corpus, bias.words, **lists, settings=settings, cache=False).details
    staged = summary(studied.root)["bias"]

    assert staged["words"]["clerk"]["low"] and staged["direction"]["similarity_low"]
    assert staged["nulls"]["direction"]["changed"] and staged["nulls"]["words"]["clerk"]["changed"]
    for key in Analysis.__annotations__.keys() - {"baselines"}:  # only a stage compares methods of fitting
        assert staged[key] == printed[key] == json.loads(json.dumps(returned[key])), key


def test_an_interrupted_fit_resumes_to_the_same_model(studied, tmp_path):
    workspace = open_workspace(shutil.copytree(studied.root, tmp_path / "copy"))
    shutil.rmtree(workspace.state / "finished")
    params = workspace.params_file().validated()
    stage = workspace.graph(params).stages["smooth-yearly"]
    shutil.rmtree(workspace.root / stage.folder)  # as DVC does before it runs a stage
    before, after = [], []

    def interrupt(done, total):
        before.append(done)
        if len(before) == 70:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        execute(workspace, stage, params, threads=1, progress=interrupt)
    execute(workspace, stage, params, threads=1, progress=lambda done, total: after.append(done))
    assert after[0] > before[-1]
    assert Record.load(workspace.root / stage.path(RECORD)) == Record.load(studied.root / stage.path(RECORD))
    assert not (workspace.state / "checkpoints" / stage.name).exists()


@pytest.mark.parametrize(
    ("change", "stale"),
    [
        ({"bias.smoothing.checkpoint_seconds": 5}, ""),
        ({"bias.smoothing.method": "point"}, "smooth-yearly smooth-monthly"),
        ({"bias.smoothing.steps": 500}, "smooth-yearly baselines-yearly"),
        ({"bias.others.monthly.smoothing.steps": 6}, "smooth-monthly"),
        ({"bias.others.monthly.smoothing": {}}, "smooth-monthly"),
        ({"bias.counts.period_years": 2, "bias.counts.text_column": "speech"}, "index-yearly count-yearly"),
        ({"bias.baselines.held_out": 0.2}, "baselines-yearly"),
        ({"bias.baselines.methods": []}, "bias-yearly report"),
        ({"bias.nulls.seed": 1}, "bias-yearly bias-monthly"),
        (
            {"bias.occupations": None},
            "index-yearly count-yearly bias-yearly index-monthly count-monthly bias-monthly report",
        ),
        ({"bias.others": {}}, "report"),
    ],
)
def test_a_setting_makes_just_its_stages_stale(studied, change, stale):
    """As DVC sees it: by a stage's fingerprint, and the values of the keys that it has now."""

    def seen(overrides):
        file = edited_params(studied, Request(overrides=overrides))
        return {
            name: {"fingerprint": stage.fingerprint()} | {key: repr(file.get(key)) for key in stage.params}
            for name, stage in studied.graph(file.validated()).stages.items()
        }

    before = seen({})
    assert [name for name, now in seen(change).items() if not now.items() <= before[name].items()] == stale.split()


def test_paper_counts_its_huge_corpora_outside_the_cache_and_streams_the_books(studied):
    params = edited_params(studied, Request("paper")).validated()
    stages = studied.graph(params).stages
    sizes = {corpus: params.bias.of(corpus).smoothing.dimensions for corpus in ("un-debates", *params.bias.others)}
    assert sizes == {"un-debates": 100, "congressional-record": 100, "google-books": 200}
    assert [stages[f"count-{corpus}"].cached for corpus in sizes] == [True, False, False]
    assert "fetch-google-books" not in stages
    assert stages["count-google-books"].arguments["shards"]["fivegrams"]
