"""The regression, the adjective test's verdicts, and the shuffles of the probe on all things."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.probing.settings import VerdictSettings
from genderlens.semantics.adjectives import contrast, judge_adjectives, run_adjective_test
from genderlens.semantics.comparison import compare_languages
from genderlens.semantics.regression import estimate_gap
from genderlens.semantics.scoring import ScoredNoun
from genderlens.semantics.settings import AdjectiveSettings
from genderlens.semantics.things import Thing, probe_things, shuffles_within
from genderlens.semantics.wordnet import Wordnet
from genderlens.studies.gender.report.whorf.sentences import adjective_sentence, coverage_warning


@given(st.integers(0, 10_000), st.booleans())
def test_the_gap_and_its_error_are_those_of_a_regression_with_every_dummy(seed, two_ways):
    generator = np.random.default_rng(seed)
    (outcome, covariate), treated = generator.normal(size=(2, 60)), generator.permutation(60) % 2
    weights, groups, families, concepts = (
        generator.integers(1, 9, 60),
        *(generator.permutation(60) % n for n in (5, 25, 9)),
    )
    clusters = [families, concepts] if two_ways else [families]
    about = {"weights": weights, "groups": groups, "covariates": covariate[:, None], "clusters": clusters}
    gap = estimate_gap(outcome, treated, **about, alpha=0.05)

    design = np.c_[treated, covariate, np.eye(5)[groups]] * np.sqrt(weights)[:, None]
    solver, y = np.linalg.pinv(design), outcome * np.sqrt(weights)
    influence = solver[0] * (y - design @ solver @ y) / np.sqrt(1 - np.diag(design @ solver))
    same = [each[:, None] == each for each in clusters]
    variances = [influence @ each @ influence for each in (*same, np.logical_or.reduce(same))]
    assert (gap["estimate"], gap["error"]) == pytest.approx((solver[0] @ y, np.sqrt(max(variances))))
    assert gap["low"] < gap["estimate"] < gap["high"]
    assert abs(gap["estimate"]) < gap["bound"] < max(-gap["low"], gap["high"])


def nouns(kind, count, gap, seed=0, language="xx", genders="mf", noise=1.0):
    generator = np.random.default_rng(seed)
    for number in range(count):
        gender, size = genders[generator.integers(len(genders))], 3 + int(generator.pareto(1.5) * 5)
        score = gap * (gender == "f") + noise * generator.normal() * np.sqrt(0.01 + 0.5 / size)
        word = f"{kind}{number}"
        yield ScoredNoun(language, word, gender, kind, str(number % 7), [number], word, 9 * size, size, score)


def test_the_placebo_is_significant_one_time_in_twenty_though_a_few_nouns_have_most_weight():
    p_values = np.array([contrast(list(nouns("thing", 80, 0, seed)), alpha=0.05)["p_value"] for seed in range(400)])
    assert 0.01 < (p_values <= 0.05).mean() < 0.075


@pytest.mark.parametrize(
    ("things", "persons", "settings", "verdict", "words"),
    [
        ((2000, 0), (300, 0.3), {}, "no_effect", "do not attract more feminine adjectives"),
        ((2000, 0.15), (300, 0.3), {}, "effect", "attract more feminine adjectives than"),
        ((2000, -0.15), (300, 0), {}, "effect", "attract more masculine adjectives"),
        ((2000, 0), (300, 0), {}, "inconclusive", "finds no gap even among nouns for people"),
        ((2000, 0), (300, 0), {"margin_points": 1}, "inconclusive", "finds no gap even among nouns for people"),
        ((2000, 0), (300, -0.3), {}, "inconclusive", "finds no gap even among nouns for people"),
        ((2000, 0), (300, -0.3), {"scale": "size"}, "no_effect", "adjectives rated higher for size"),
        ((2000, 0), (12, 0.3), {}, "inconclusive", "too few nouns for people"),
        ((60, 0), (300, 0.3), {}, "inconclusive", "is not ruled out"),
        ((60, 0), (300, 0.3), {"margin_points": 1}, "no_effect", "a gap as large as 1.000 is ruled out"),
        ((12, 0), (300, 0.3), {}, "inconclusive", "too few nouns for things"),
    ],
)
def test_no_effect_needs_the_control_and_a_gap_within_the_margin(things, persons, settings, verdict, words):
    test = run_adjective_test([*nouns("thing", *things, seed=1), *nouns("person", *persons, seed=2)], alpha=0.05)
    (judged,) = judge_adjectives([test], AdjectiveSettings(**settings), alpha=0.05)
    assert judged["verdict"] == verdict
    assert words in adjective_sentence(judged, "Here")


def test_neuters_are_a_third_group():
    things = [noun._replace(score=noun.score + (noun.gender == "n")) for noun in nouns("thing", 900, 0, genders="mfn")]
    test = run_adjective_test(things, alpha=0.05)
    assert (test["things"]["estimate"], test["neuters"]["estimate"]) == pytest.approx((0, 1), abs=0.06)


def test_uneven_coverage_is_warned_of():
    result = {"things": {"estimate": 0}, "rated_shares": {"f": 0.3, "m": 0.5}}
    assert "30% of the feminine" in coverage_warning(result, "Here")
    assert coverage_warning(result | {"rated_shares": {"f": 0.49, "m": 0.5}}, "Here") is None


def test_meaning_that_is_finer_than_a_class_fools_the_pooled_test_and_not_the_one_within_concepts():
    generator, found = np.random.default_rng(0), {}
    softness = generator.normal(size=1500)
    for seed, code in enumerate(("aa", "bb", "cc")):
        genders = np.where(softness + generator.normal(size=1500) > 0, "f", "m")
        things = zip(nouns("thing", 1500, 0, seed, code), genders.tolist(), softness, strict=True)
        own = [noun._replace(gender=gender, score=noun.score + 0.2 * soft) for noun, gender, soft in things]
        own += nouns("person", 200, 0.4, seed, code)
        found[code] = {"nouns": [noun._asdict() for noun in own], "rated_shares": {}, "translations": []}
    result = compare_languages(found, AdjectiveSettings(), alpha=0.05, english=Wordnet({"key": list(range(1500))}, {}))
    assert (result["pooled"]["verdict"], result["by_concept"]["verdict"]) == ("effect", "no_effect")
    assert all(row["feminine"] and row["masculine"] and row["concept"] == "key" for row in result["concepts"])
    assert result["by_concept"]["things"]["nouns"] == 3 * len(result["concepts"])
    alone = compare_languages(found, AdjectiveSettings(), alpha=0.05, english=Wordnet({}, {}), apart=["aa", "bb"])
    assert alone["pooled"] is None


@given(st.integers(0, 10_000))
def test_a_shuffle_moves_whole_families_within_their_stratum(seed):
    generator = np.random.default_rng(seed)
    strata, families = generator.integers(3, size=40), generator.integers(15, size=40)
    (block,) = shuffles_within(np.arange(40), strata, families, 20, generator)
    sizes = Counter(zip(strata, families, strict=True))
    for sources in block:
        assert sorted(sources) == list(range(40))
        assert (strata[sources] == strata).all()
        assert len(set(zip(strata, families, families[sources], strict=True))) == len(sizes)
    assert (block != np.arange(40)).any()


def probed(*, by_class=0.0, by_family=0.0, by_gender=0.0, count=900):
    generator = np.random.default_rng(0)
    classes, families = np.arange(count) // 3 % 6, np.arange(count) // 3
    feminine = generator.random(count // 3)[families] < 0.25 + 0.5 * (classes % 2)
    vectors = generator.normal(size=(count, 30)) + by_family * generator.normal(size=(count // 3, 30))[families]
    vectors[:, 0] += by_class * (classes % 2) + by_gender * feminine
    things = [
        Thing(str(n), "mf"[int(feminine[n])], str(classes[n]), 20 + families[n], str(families[n]), "")
        for n in range(count)
    ]
    return probe_things([vectors], things, VerdictSettings(permutations=199), bands=2)


def test_the_probe_is_fooled_neither_by_classes_nor_by_families_and_finds_what_is_there():
    confounded = probed(by_class=4, by_family=0.7)
    assert min(confounded.baseline, confounded.plain_accuracy) > 0.65
    assert confounded.evidence.p_value > 0.05
    assert probed(by_family=3).evidence.p_value > 0.05
    assert probed(by_class=4, by_gender=1).evidence.p_value == 1 / 200
    assert probed(count=90) is None
