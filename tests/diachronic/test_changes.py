"""The estimator of change, against slow and obvious versions of it, and on text whose truth is known."""

import re

import numpy as np
import pytest

from genderlens.diachronic.change import sample as samples
from genderlens.diachronic.change.regression import Regression
from genderlens.diachronic.change.trends import measure_change, standard_times
from support.speeches import SCORES, WORDS, YEARS, indexed, scorer_of, speeches


def late(row):
    return (row["year"] - YEARS[0]) / (YEARS[-1] - YEARS[0])


def rising(row):
    return 0.2 + 0.6 * late(row)


def change(scorer, *words):
    members = list(scorer.score([tuple(word.split()) for word in words]))
    return measure_change(scorer.sample, members, YEARS, level=0.9)


@pytest.fixture(scope="module")
def shifted(tmp_path_factory):
    frame = speeches(rising)
    return indexed(frame, tmp_path_factory.mktemp("shifted")), frame


@pytest.mark.parametrize("phrase", [("clerk",), ("she", "nurse")])
def test_an_observed_score_is_the_weighted_mean_of_the_words_around(shifted, phrase):
    index, frame = shifted
    (scores,) = scorer_of(index).score([phrase])
    expected = []
    for text in frame.text:
        numbered = [(word, at) for at, part in enumerate(text.lower().split(".")) for word in part.split()]
        words, around = [word for word, _ in numbered], []
        for start, end in ((at, at + len(phrase) - 1) for at in range(len(words) - len(phrase) + 1)):
            if tuple(words[start : end + 1]) == phrase and numbered[start][1] == numbered[end][1]:
                sides = [(at, 1 - gap / 4) for gap in range(4) for at in (start - 1 - gap, end + 1 + gap)]
                around += [(words[at], weight) for at, weight in sides if 0 <= at < len(words)]
        if around := [(SCORES[WORDS.index(word)], weight) for word, weight in around if word not in phrase]:
            expected.append(np.average(np.array(around)[:, 0], weights=np.array(around)[:, 1]))
    assert scores.observed == pytest.approx(expected)


def test_the_linearised_jackknife_is_the_one_that_leaves_out_each_unit(shifted):
    index, frame = shifted
    scorer = scorer_of(index, frame.speaker.factorize()[0])
    (scores,), times = scorer.score([("clerk",)]), standard_times(scorer.sample, YEARS)

    def slope(kept):
        return np.polyfit(times[scores.rows][kept], scores.observed[kept], 1, w=np.sqrt(scores.weights[kept]))[0]

    units = scorer.sample.units[scores.rows]
    slow = np.linalg.norm([slope(units != unit) - slope(units >= 0) for unit in np.unique(units)])
    fast = Regression(scorer.sample, [scores], times[:, None], adjusted=False).contrast(np.ones(1))
    assert (fast.value, fast.error) == (pytest.approx(slope(units >= 0)), pytest.approx(slow, rel=0.03))


@pytest.mark.parametrize("phrase", [("clerk",), ("she",), ("king", "sir")])
def test_an_estimate_is_exactly_the_sum_of_its_context_words_parts(shifted, phrase):
    scorer = scorer_of(shifted[0])
    (scores,), (contexts,) = scorer.score([phrase]), scorer.sample.contexts([phrase])
    fit = Regression(scorer.sample, [scores], standard_times(scorer.sample, YEARS)[:, None])
    weights = scorer.word_weights(contexts, np.bincount(fit.rows, fit.pulls(np.ones(1)), len(scorer.sample.units)))
    assert (weights @ SCORES, weights.sum()) == pytest.approx((fit.coefficients[0], 0), abs=1e-9)


def test_a_planted_shift_is_found_in_eight_periods_and_is_the_rise_of_the_curve_that_is_given(shifted):
    found = change(scorer_of(shifted[0]), "clerk")
    assert found["p_value"] < 0.001 and found["low"] < 1.2 < found["high"]
    slope = np.polyfit(YEARS, found["curve"], 1, w=np.sqrt(found["weights"]))[0]
    assert found["estimate"] == pytest.approx(7 * slope) == pytest.approx(found["line"][-1] - found["line"][0])


def test_many_units_are_left_out_in_runs_with_the_same_result(shifted, monkeypatch):
    each = change(scorer_of(shifted[0]), "clerk")
    monkeypatch.setattr(samples, "MOST_UNITS", 80)
    runs = change(scorer_of(shifted[0]), "clerk")
    assert runs["units"] < 0.7 * each["units"]
    assert [runs[end] for end in ("low", "high")] == pytest.approx([each["low"], each["high"]], abs=0.08)


def test_a_rise_of_female_words_everywhere_moves_no_word(tmp_path):
    scorer = scorer_of(indexed(speeches(rising, female_topics=rising, speakers=80), tmp_path))
    (scores,), times = scorer.score([("judge",)]), standard_times(scorer.sample, YEARS)
    plain = Regression(scorer.sample, [scores], times[:, None], adjusted=False).contrast(np.ones(1))
    found = change(scorer, "judge")
    assert plain.value > 1 and found["low"] < 0 < found["high"]


def thinned(frame, word, kept, *, with_its_sentence=False):
    """Each use stays with its row's chance. Where it goes, a word outside the vocabulary takes its place."""
    generator, pattern = np.random.default_rng(0), rf"[^.]*\b{word}\b[^.]*\." if with_its_sentence else rf"\b{word}\b"

    def text(row):
        other = "" if with_its_sentence else "other"
        return re.sub(pattern, lambda use: use[0] if generator.random() < kept(row) else other, row.text, flags=re.I)

    return frame.assign(text=frame.apply(text, axis=1))


@pytest.mark.parametrize("with_its_sentence", [False, True])
def test_a_words_frequency_alone_is_no_change_whether_or_not_it_brings_its_contexts_along(tmp_path, with_its_sentence):
    frame = thinned(speeches(lambda row: 0.8, sentences=100), "clerk", rising, with_its_sentence=with_its_sentence)
    found = change(scorer_of(indexed(frame, tmp_path)), "clerk")
    assert abs(found["estimate"]) < 0.12 and found["p_value"] > 0.05


def test_a_category_does_not_change_when_only_its_members_frequencies_do(tmp_path):
    frame = thinned(thinned(speeches(sentences=40), "nurse", rising), "engineer", lambda row: 1 - rising(row))
    found = change(scorer_of(indexed(frame, tmp_path)), "nurse", "engineer")
    assert abs(found["estimate"]) < 0.08 and found["p_value"] > 0.05


@pytest.mark.parametrize("sentences", [6, 60])
def test_shuffled_years_give_intervals_that_hold_zero(tmp_path, sentences):
    index, generator, covered = indexed(speeches(sentences=sentences), tmp_path), np.random.default_rng(0), []
    for _ in range(100):
        index.years = generator.permutation(index.years)
        scorer = scorer_of(index)
        covered += [
            found["low"] < 0 < found["high"] for found in (change(scorer, word) for word in ("clerk", "judge", "rain"))
        ]
    assert 0.85 <= np.mean(covered) <= 0.95


def test_a_term_that_cannot_be_tested_says_why_and_has_no_curve_where_it_is_absent(tmp_path):
    frame = speeches(speakers=8)
    frame.loc[frame.year == 2003, "text"] += " He quilt she."
    frame.loc[frame.year.sort_values().index[[0, -1]], "text"] += " He sword she."
    scorer = scorer_of(indexed(frame, tmp_path))
    quilt, sword, unheard = (change(scorer, word) for word in ("quilt", "sword", "unheard"))
    assert [own["reason"] for own in (quilt, sword, unheard)] == ["one_period", "few_units", "no_contexts"]
    assert [value is not None for value in quilt["curve"]] == [year == 2003 for year in YEARS]
    assert sword["estimate"] is sword["p_value"] is None


def test_a_collocate_that_spreads_in_other_text_hardly_moves_the_word_that_it_belongs_to(tmp_path, monkeypatch):
    frame = thinned(speeches(sentences=100), "madam", lambda row: 0.3 * late(row))
    frame["text"] += " Rain snow wind madam quilt rain snow wind frost."
    scorer = scorer_of(indexed(frame, tmp_path))
    limited = change(scorer, "quilt")["estimate"]
    monkeypatch.setattr("genderlens.diachronic.change.scores.MOST_ASSOCIATION", np.inf)
    assert change(scorer, "quilt")["estimate"] < -0.2 < -0.08 < limited <= 0.02
