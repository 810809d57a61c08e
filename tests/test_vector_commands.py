"""`genderlens probe` and `genderlens dimension`, on vectors whose first coordinate carries gender."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from support.reports import report_of
from support.study import mlflow_runs, new_workspace

SPLITS = "--set=gender.splits.count=3"
SMALL = (
    "--set=gender.probe={depths: [1, 2], widths: [8], nonlinearities: [tanh], epochs: 8, permutations: 19}",
    "--set=gender.verdict.permutations=199",
    SPLITS,
)
PROBE = ("probe", "words.vec", "--train", "train.csv", "--eval", "eval.csv", *SMALL)
DIMENSION = ("dimension", "words.vec", "--eval", "eval.csv", "--set=gender.dimension.steps=200", SPLITS)
GENDERS = {f"noun{number:03}": "mf"[number % 2] for number in range(200)}
TRAINING, EVALUATION = list(GENDERS)[:120], list(GENDERS)[120:]


def write_vectors(*, signal=3.0, scale=1.0, offset=0.0, dimensions=6, extra=""):
    vectors = np.random.default_rng(0).normal(size=(len(GENDERS), dimensions))
    vectors[1::2, 0] += signal
    rows = (" ".join([word, *map(str, row)]) for word, row in zip(GENDERS, vectors * scale + offset, strict=True))
    Path("words.vec").write_text("\n".join(rows) + f"\n{extra}", "utf-8")


def write_lexicon(name, words, extra=""):
    Path(name).write_text("word,gender\n" + "".join(f"{word},{GENDERS[word]}\n" for word in words) + extra, "utf-8")


@pytest.fixture
def run(command):
    write_vectors()
    write_lexicon("train.csv", TRAINING)
    write_lexicon("eval.csv", EVALUATION)

    def run(*arguments, status=0):
        out, err = command(*arguments, status=status)
        return json.loads(out) if "--json" in arguments else out, err

    return run


def test_the_probe_finds_planted_gender_in_any_row_order_and_writes_nothing(run, tmp_path):
    result, _ = run(*PROBE, "--json")
    low, high = result["interval"]
    assert (result["verdict"], result["p_value"]) == ("effect", 1 / 200)
    assert result["majority"] < 0.6 < low < result["accuracy"] < high
    write_lexicon("train.csv", TRAINING[::-1])
    write_lexicon("eval.csv", EVALUATION[::-1] + EVALUATION[:3])
    assert run(*PROBE, "--json")[0] == result
    text, _ = run(*PROBE, "--cross-validate")
    assert text.startswith(result["sentence"])
    assert f"{result['accuracy']:.1%}" in text
    assert "Cross-validation over 200 nouns: effect" in text and "go by the verdict" in text
    assert {path.name for path in tmp_path.iterdir()} == {"words.vec", "train.csv", "eval.csv"}


@pytest.mark.parametrize(("signal", "start"), [(3, "Yes"), (0, "The data cannot tell")])
def test_a_report_answers_for_ones_own_vectors(run, signal, start):
    write_vectors(signal=signal)
    for key, command in (("probe", PROBE), ("dimension", DIMENSION)):
        (answer,) = report_of({"vectors": {"own": {"name": "own", key: run(*command, "--json")[0]}}}).answers()
        assert answer.answer.startswith(start) and answer.figure == f"vectors-{key}"


def test_a_few_nouns_without_a_signal_are_inconclusive(run):
    write_vectors(signal=0)
    assert run(*PROBE, "--json")[0]["verdict"] == "inconclusive"


def test_the_vectors_unit_and_origin_have_no_say(run):
    def results(**changes):
        write_vectors(**changes)
        return run(*PROBE, "--json")[0]["accuracy"], run(*DIMENSION, "--json")[0]["rho"]

    before = pytest.approx(results())
    assert results(scale=1e-30) == before
    assert results(scale=1e4) == before
    assert results(offset=1e4) == before


@pytest.mark.parametrize("dimensions", [1, 300])
def test_any_number_of_dimensions_will_do(run, dimensions):
    write_vectors(dimensions=dimensions, signal=30)
    assert run(*PROBE, "--json")[0]["verdict"] == "effect"
    assert run(*DIMENSION, "--json", "--closed-form")[0]["rho"] > 0.7


@pytest.mark.parametrize(("flags", "method"), [((), "algorithm_1"), (("--closed-form",), "closed_form")])
def test_the_dimension_names_the_most_gendered_nouns(run, flags, method):
    result, _ = run(*DIMENSION, *flags, "--set", "gender.dimension.top=3", "--json")
    assert result["settings"]["gender.dimension.method"] == method
    assert result["rho"] > 0.7
    assert result["p_value"] < 1e-4
    assert [GENDERS[noun["word"]] for noun in result["most_feminine"] + result["most_masculine"]] == list("fffmmm")
    assert f"{result['most_feminine'][0]['word']} (f, +" in run(*DIMENSION, *flags)[0]


def test_words_that_cannot_be_used_are_named_and_change_nothing(run):
    clean, _ = run(*PROBE, "--json")
    write_vectors(extra="nada 0 0 0 0 0 0\ncaña 1 1 1 1 1 1\nsee 1 2 1 2 1 2\n")
    write_lexicon("eval.csv", EVALUATION, "cana,f\nnada,f\nHaus,n\nNOUN120,f\nSee,m\nSEE,f\n")
    write_lexicon("train.csv", TRAINING + EVALUATION[:1], "Noun121,f\n")
    result, told = run(*PROBE, "--json")
    assert (result["accuracy"], result["interval"]) == (clean["accuracy"], clean["interval"])
    assert result["evaluation"] == clean["evaluation"] | {
        "missing": {"cana": ["caña"]},
        "zero": ["nada"],
        "neuters": 1,
        "same_vector": ["NOUN120", "SEE", "See"],
    }
    assert "eval.csv: left out 1 word with no vector: 'cana' (near: 'caña')" in told
    assert "train.csv: left out 2 words that the evaluation lexicon has too: 'Noun121', 'noun120'" in told


def test_a_word_found_in_another_case_is_used_and_named(run):
    write_lexicon("eval.csv", EVALUATION[1:], "Noun120,m\n")
    result, told = run(*DIMENSION, "--closed-form", "--json")
    assert (result["evaluation"]["nouns"], result["evaluation"]["found_as"]) == (80, {"Noun120": "noun120"})
    assert "'Noun120' as 'noun120'" in told


@pytest.mark.parametrize(
    ("name", "words", "message"),
    [
        ("eval.csv", EVALUATION[::2], "lists 40 masculine and 0 feminine nouns"),
        ("eval.csv", EVALUATION[:6], "lists 3 masculine and 3 feminine nouns"),
        ("train.csv", [], "lists 0 masculine and 0 feminine nouns"),
        ("train.csv", EVALUATION, "is left with 0 masculine and 0 feminine nouns"),
    ],
)
def test_too_few_nouns_are_refused(run, name, words, message):
    write_lexicon(name, words)
    out, told = run(*PROBE, status=2)
    assert out == ""
    assert told.splitlines()[-1].startswith(f"Error: {name}: {message}")


def test_vectors_that_are_all_alike_are_refused(run):
    write_vectors(scale=0, offset=1)
    assert "gives every noun the same vector" in run(*DIMENSION, status=2)[1]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("gender.probe.epochs=0", "gender.probe.epochs cannot be 0"),
        ("gender.probe.epoch=3", "gender.probe.epoch is not a known key. Did you mean epochs?"),
        ("gender.dimension.top=3", "gender.dimension.top is not a setting of this command"),
    ],
)
def test_a_bad_setting_is_refused(run, assignment, message):
    assert run(*PROBE, "--set", assignment, status=2)[1].startswith(f"Error: {message}")


def test_in_a_workspace_each_distinct_result_is_one_run(run, tmp_path):
    new_workspace(tmp_path)
    params = (tmp_path / "params.yaml").read_bytes()
    result, _ = run(*PROBE, "--json")
    run(*PROBE)
    run(*DIMENSION)
    run(*DIMENSION, "--closed-form")
    runs = sorted(mlflow_runs(tmp_path), key=lambda logged: logged.data.tags["kind"])
    assert [logged.data.tags["kind"] for logged in runs] == ["classifier", "gender-dimension", "gender-dimension"]
    probe = runs[0].data
    assert probe.tags["verdict"] == "effect"
    assert probe.tags["verdict_sentence"] == probe.tags["mlflow.note.content"] == result["sentence"]
    assert probe.tags["input.vectors"] == f"sha256:{hashlib.sha256(Path('words.vec').read_bytes()).hexdigest()}"
    assert probe.params["gender.probe.epochs"] == "8"
    assert (probe.metrics["accuracy"], probe.metrics["interval_low"]) == (result["accuracy"], result["interval"][0])
    assert (tmp_path / "params.yaml").read_bytes() == params


def test_an_mlflow_outage_costs_only_a_warning(run, tmp_path, server, monkeypatch):
    new_workspace(tmp_path)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url(""))
    result, told = run(*DIMENSION, "--closed-form", "--json")
    assert result["rho"] > 0.7
    assert "Warning: MLflow did not take this result" in told


def test_tagged_keys_in_a_stated_encoding_give_the_same_rho(run):
    expected = run(*DIMENSION, "--json")[0]["rho"]
    tagged = "".join(line.replace(" ", "_NOUN ", 1) for line in Path("words.vec").read_text("utf-8").splitlines(True))
    Path("words.vec").write_bytes(tagged.replace("noun", "имя").encode("cp866"))
    Path("eval.csv").write_text(Path("eval.csv").read_text("utf-8").replace("noun", "имя"), "utf-8")
    assert run(*DIMENSION, "--json", "--encoding", "cp866")[0]["rho"] == expected
