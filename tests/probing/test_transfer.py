import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from genderlens.embeddings.vectors import save_vectors
from genderlens.morphology.lexicon import Lexicon, Noun
from genderlens.pipeline.stage import DETAILS_FORMAT, Context
from genderlens.probing.resampling import holm
from genderlens.probing.settings import TransferSettings
from genderlens.probing.transfer import (
    TESTS,
    Language,
    align,
    balanced_accuracies,
    compare,
    predict_held_out,
    run_transfer,
    smoother_within,
)
from genderlens.progress import silent
from genderlens.storage import write_json
from genderlens.studies.gender.report.sentences import transfer_sentence
from genderlens.studies.gender.report.transfer import pair_sentence, transfer_figure, transfer_table
from genderlens.studies.gender.steps import verdicts

SETTINGS = TransferSettings(permutations=199)
NAMES = {code: {"name": code.upper(), "too_little_data": []} for code in "abc"}


def simulate(seed, *, meaning=False, grammar=False, concepts=300, dimensions=8):
    """Two languages that share meanings, and agree on some 80% of genders.

    With `meaning`, the first's gender follows from meaning. With `grammar`, each one's vectors carry its own gender.
    """
    generator = np.random.default_rng(seed)
    senses = generator.normal(size=(concepts, dimensions))
    first = (senses[:, 0] if meaning else generator.normal(size=concepts)) > 0.2
    genders = np.array([first, first ^ (generator.random(concepts) < 0.2)])
    spaces = []
    for feminine in genders:
        vectors = senses + 0.4 * generator.normal(size=senses.shape)
        vectors[:, 1] += 5 * grammar * feminine
        spaces.append(vectors @ np.linalg.qr(generator.normal(size=(dimensions, dimensions)))[0])
    return spaces, genders


def languages(spaces, genders):
    return {
        code: Language(
            [
                Noun(f"{code}{row}", "mf"[int(each)], "treebank", 9, False, [f"c{row}"])
                for row, each in enumerate(labels)
            ],
            vectors,
        )
        for code, vectors, labels in zip("ab", spaces, genders, strict=True)
    }


def findings(pair):
    return [test for test in TESTS if pair[test]["significant"]]


lexicons = st.lists(st.tuples(st.integers(1, 4), st.lists(st.sampled_from("pqrstu"), unique=True)), max_size=7).map(
    lambda entries: [
        Noun(f"w{row}", "f", "treebank", count, False, names) for row, (count, names) in enumerate(entries)
    ]
)


@given(lexicons, lexicons)
def test_no_word_is_matched_twice_and_only_by_a_shared_concept(first, second):
    rows, others = align(first, second).tolist()
    assert len(set(rows)) == len(set(others)) == len(rows)
    shared = [set(first[row].concepts) & set(second[other].concepts) for row, other in zip(rows, others, strict=True)]
    assert all(shared)
    assert len(set().union(*shared)) >= len(rows)


def test_a_concept_takes_its_most_frequent_words_once():
    first, second = (
        [Noun(word, "f", "treebank", count, False, concepts) for word, count, concepts in entries]
        for entries in (
            [("clave", 5, ["key"]), ("llave", 50, ["key"]), ("tiempo", 90, ["time", "weather"])],
            [("pogoda", 10, ["weather"]), ("czas", 80, ["time"]), ("klucz", 20, ["key"]), ("kluczyk", 5, ["key"])],
        )
    )
    pairs = [(first[row].word, second[other].word) for row, other in align(first, second).T]
    assert pairs == [("llave", "klucz"), ("tiempo", "czas")]


@given(st.integers(0, 1000))
def test_the_probes_are_ridge_regressions_refitted_without_each_fold(seed):
    generator = np.random.default_rng(seed)
    vectors, weights = generator.normal(size=(24, 4)), generator.exponential(size=24)
    labels, groups = (generator.permutation(24) < size for size in (9, 12))
    folds = np.arange(24) % 4 - 1

    def ridge(columns, rows, row_weights):
        """Least squares with 24 times the squared norm of the first four coefficients added."""
        root = np.sqrt(row_weights[rows])
        design = np.vstack([root[:, None] * columns[rows], np.sqrt(24) * np.eye(4, columns.shape[1])])
        return np.linalg.lstsq(design, np.r_[root * labels[rows], np.zeros(4)])[0][:4]

    predictions = predict_held_out(vectors, labels[None], weights[None], folds)[0, 0]
    within = smoother_within(vectors, groups, folds) @ labels
    for concept in np.flatnonzero(folds >= 0):
        train = folds != folds[concept]
        scores = vectors @ ridge(np.c_[vectors, np.ones(24)], train, weights)
        middle = np.mean([np.average(scores, weights=weights * train * side) for side in (labels, ~labels)])
        assert predictions[concept] == (scores[concept] > middle)
        scores = vectors @ ridge(np.c_[vectors, groups, ~groups], train, np.ones(24))
        assert within[concept] == pytest.approx(scores[concept] - scores[train & (groups == groups[concept])].mean())


def test_balanced_accuracy_gives_a_constant_answer_one_half():
    guesses = np.array([[True] * 4, [True, False, False, False]])
    assert balanced_accuracies(guesses, np.arange(4) < 3, np.array([2, 1, 1, 1])).tolist() == [0.5, 0.75]


def test_pure_meaning_is_not_called_grammar_or_equality():
    forward, backward = run_transfer(languages(*simulate(1, meaning=True)), SETTINGS)
    assert findings(forward) == ["meaning"]
    assert forward["shared"]["low"] < 0 < forward["shared"]["high"]
    assert "may or may not" in pair_sentence(forward, NAMES)
    assert pair_sentence(forward, NAMES).endswith("which points to meaning.")
    # A's vectors follow A's gender here, but so do B's.
    assert backward["grammar"]["accuracy"] > 0.75
    assert findings(backward) == []


def test_pure_grammar_with_correlated_genders_is_not_called_meaning():
    for pair in run_transfer(languages(*simulate(1, grammar=True)), SETTINGS):
        assert findings(pair) == ["shared", "grammar"]
        assert pair["shared"]["other"] == pytest.approx(pair["shared"]["copied"], abs=0.08)
        assert pair["shared"]["other"] > 0.65
        assert "predicted better" in pair_sentence(pair, NAMES)
        assert pair_sentence(pair, NAMES).endswith("which points to grammar.")


@pytest.mark.parametrize(
    ("truth", "nulls"), [({}, TESTS), ({"grammar": True}, ["meaning"]), ({"meaning": True}, ["shared", "grammar"])]
)
def test_true_nulls_are_rejected_no_more_often_than_the_level(truth, nulls):
    settings = TransferSettings(folds=2, permutations=99)
    pairs = [pair for seed in range(1, 51) for pair in compare(*simulate(seed, dimensions=5, **truth), settings)]
    for test in nulls:
        assert np.mean([pair[test]["p_value"] <= 0.05 for pair in pairs]) <= 0.1


def test_pairs_with_too_few_concepts_say_so_and_give_no_number():
    spaces, genders = simulate(1)
    few, _ = run_transfer(languages(*simulate(1, concepts=30)), SETTINGS)
    assert pair_sentence(few, NAMES) == "A gender is not tested on B vectors (30 shared concepts, under 50)."
    assert [few[test] for test in TESTS] == [None] * 3
    alike, _ = run_transfer(languages(spaces, genders[[0, 0]]), SETTINGS)
    assert (alike["shared"]["copied"], alike["meaning"], alike["grammar"]) == (1, None, None)
    assert "(0 differing concepts of the rarer gender, under 10)" in pair_sentence(alike, NAMES)
    assert "no pair has enough concepts" in transfer_sentence("forms", [alike])
    lopsided, _ = run_transfer(languages(spaces, [np.zeros(300, bool), genders[1]]), SETTINGS)
    assert (lopsided["shared"], lopsided["note"]) == (None, "0 shared concepts of the rarer gender, under 10")


def test_languages_without_a_shared_concept_still_get_a_report():
    both = languages(*simulate(1)) | {"b": Language([Noun("b", "f", "tagger", 9, False)], np.ones((1, 8)))}
    summary = {"forms": run_transfer(both, SETTINGS)}
    assert "no pair of languages has enough data" in transfer_sentence("forms", summary["forms"])
    assert transfer_figure(summary, NAMES).axes == []
    assert "difference" not in transfer_table(summary, NAMES).shown_columns


def test_the_stage_keeps_a_language_with_too_little_data_out_of_holms_family(tmp_path):
    found = languages(*simulate(1, grammar=True))
    found["c"] = found["a"]
    roles = ("vectors", "lexicons", "annotations", "lexicon_metrics")
    for code, (nouns, rows) in found.items():
        vectors = KeyedVectors(8)
        vectors.add_vectors([noun.word for noun in nouns][::-1], rows[::-1])
        save_vectors(vectors, tmp_path / f"vectors-{code}")
        Lexicon([], nouns, {}).save(tmp_path / f"lexicons-{code}")
        write_json(tmp_path / f"annotations-{code}", {"tokens": 2_000_000 if code == "a" else 10})
        sizes = {"training_nouns": 900, "evaluation_nouns": 300, "wordlist_entries": 400}
        write_json(tmp_path / f"lexicon_metrics-{code}", sizes)
    inputs = {role: [tmp_path / f"{role}-{code}" for code in "bca"] for role in roles}
    about = {"languages": list("bca"), "synthetic": ["b"], "condition": "forms", "window": 2}
    outcome = verdicts.transfer.run(
        Context(inputs, {"gender.transfer": SETTINGS}, about, tmp_path, tmp_path, 1, silent)
    )

    summary = {"forms": DETAILS_FORMAT.read(tmp_path / "details.json")["pairs"]}
    tested = [pair for pair in summary["forms"] if pair["shared"]]
    assert [pair["gender"] + pair["vectors"] for pair in tested] == ["ba", "ab"]
    for test in TESTS:
        assert [pair[test]["p_holm"] for pair in tested] == holm([pair[test]["p_value"] for pair in tested]).tolist()
    assert [outcome.metrics[key] for key in ("pairs", "pairs_tested", "pairs_grammar", "pairs_meaning")] == [6, 2, 2, 0]

    gender = NAMES | {"c": {"name": "C", "too_little_data": ["10 tokens"]}}
    withheld, shown, *_ = transfer_table(summary, gender).rows
    assert (withheld["difference"], shown["difference"]) == (None, tested[0]["shared"]["difference"])
    assert withheld["reading"] == "B gender is not tested on C vectors (C has too little data: 10 tokens)."
    assert transfer_sentence("forms", summary["forms"]).endswith(
        "point to grammar in 2 of 2 pairs and to meaning in 0."
    )
    figure = transfer_figure(summary, gender)
    figure.savefig(tmp_path / "transfer.png")
    assert figure.axes[0].images[0].get_array()[1, 0] == tested[0]["shared"]["difference"]
