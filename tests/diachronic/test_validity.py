"""The verdict on the axis, on models that are built by hand, and the lists of words that it uses."""

from itertools import chain

import numpy as np
import pytest

from genderlens.diachronic.gendered_words import choose_pairs, listed_languages, recognise_language
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.direction import Weighting, gender_directions
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.measures.validity import Yardsticks, check_axis
from genderlens.diachronic.pairs import DEFAULT_PAIRS, ENGLISH_PAIRS, Pair, read_pair_table
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.words import one_word
from support.handmade import PAIRS, gendered, model_of

GENERATOR = np.random.default_rng(0)
OTHERS = {f"w{at}": vector for at, vector in enumerate(GENERATOR.normal(size=(300, 3)))}
BY_SIDE = sorted(OTHERS, key=lambda word: OTHERS[word][0])
ANCHORS = dict.fromkeys(BY_SIDE[:20], False) | dict.fromkeys(BY_SIDE[-20:], True)
RATINGS = {word: vector[0] + GENERATOR.normal() for word, vector in OTHERS.items()}
UNRELATED = {word: vector[2] for word, vector in OTHERS.items()}


def checked(known, vectors=OTHERS, pairs=PAIRS):
    space, settings = (
        Space(model_of(gendered() | vectors, [1900, 1910])),
        TrajectorySettings(direction="mean_difference"),
    )
    return check_axis(space, Axis(space, pairs, settings), known, settings)


def genders(values):
    return {word: "f" if value > 0 else "m" for word, value in values.items()}


def test_an_axis_that_agrees_with_all_that_is_known_is_valid():
    found = checked(Yardsticks(ANCHORS, RATINGS, genders(UNRELATED)))
    assert (found["verdict"], found["anchors"], found["faults"], found["cause"]) == ("valid", 1, [], None)
    assert found["human_r"] > 0.5 and found["grammar_r2"] < 0.02 and found["by_period"]["verdict"] == ["valid"] * 2
    assert [checked(Yardsticks(ANCHORS))[key] for key in ("verdict", "human_r", "grammar_r2")] == ["valid", None, None]


@pytest.mark.parametrize(
    ("known", "pairs", "verdict", "fault", "cause"),
    [
        (Yardsticks(ANCHORS, things=genders(RATINGS)), PAIRS, "invalid", "grammar", "grammar"),
        (Yardsticks(ANCHORS, UNRELATED), PAIRS, "invalid", "ratings", "little_text"),
        (
            Yardsticks({word: value > 0 for word, value in UNRELATED.items()}),
            PAIRS,
            "invalid",
            "anchors",
            "little_text",
        ),
        (Yardsticks(ANCHORS), [Pair(*pair[::-1]) for pair in PAIRS], "invalid", "anchors", "swapped"),
        (Yardsticks(), PAIRS[:2], "weak", "few_anchors", "little_text"),
    ],
)
def test_each_fault_gives_its_verdict_and_a_likely_cause(known, pairs, verdict, fault, cause):
    found = checked(known, pairs=pairs)
    assert (found["verdict"], found["faults"][0]["reason"], found["cause"]["reason"]) == (verdict, fault, cause)


def test_a_period_is_judged_on_its_own():
    turned = {word: np.stack([vector[::-1], vector]) for word, vector in OTHERS.items()}
    assert checked(Yardsticks(ANCHORS, RATINGS), turned)["by_period"]["verdict"] == ["invalid", "valid"]


def test_no_pair_outweighs_the_rest_however_frequent_and_a_rare_one_counts_little():
    model = model_of(gendered() | OTHERS, [1900, 1910], counts={"he": 10**6, "she": 10**6, "mother": 5})
    weighting = Weighting.of(model, PAIRS)
    frequent, usual, rare = weighting.pairs
    assert usual < frequent < 1.2 * usual and rare < 0.1 * usual
    shared = Weighting(np.ones(1), np.diag([1, 0.01]))  # the second direction is one in which all words differ
    assert gender_directions(np.ones((1, 1, 2)), "discriminant", shared)[0][0, 0] > 0.99


def test_every_language_has_distinct_pairs_and_anchors_that_are_spelt_as_a_corpus_is():
    assert {*listed_languages()} == {"en", "bg", "de", "es", "fr", "he", "it", "pl", "ro", "ru", "sk"}
    for code, lists in listed_languages().items():
        words = [*chain(*lists.pairs), *lists.anchors, *lists.things]
        assert len(words) == len({*words}) and [one_word(word, code) for word in words] == words
        assert len(lists.pairs) >= 8 and len(lists.anchors) >= 20
        assert recognise_language(dict.fromkeys(words)) == code
    assert recognise_language(dict.fromkeys(OTHERS)) is None


def test_a_users_own_pairs_outrank_the_languages_and_the_papers_stay_a_setting(write):
    own = write("pairs.tsv", "male\tfemale\nrey\treina\nél\tella\n")
    assert choose_pairs(own, "es").pairs == [("rey", "reina"), ("él", "ella")]
    assert (
        choose_pairs(own, "es", "language") == choose_pairs(ENGLISH_PAIRS, "es") == choose_pairs(DEFAULT_PAIRS, "es-mx")
    )
    assert choose_pairs(own, None, "paper") == read_pair_table(ENGLISH_PAIRS)
    assert ("him", "her") not in choose_pairs(DEFAULT_PAIRS, None).pairs
