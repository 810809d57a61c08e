import pytest
from scipy.stats import spearmanr

from genderlens.studies.gender.report.sentences import gender_warnings, qualifying, shortfall_text
from genderlens.studies.gender.rules import qualification, shortfalls

ENOUGH = {"training_nouns": 500, "evaluation_nouns": 140, "wordlist_entries": 280}


@pytest.mark.parametrize(
    ("tokens", "lexicon", "reasons"),
    [
        (1_000_000, ENOUGH, []),
        (999_999, ENOUGH, ["999,999 tokens, under 1,000,000"]),
        (999_999, None, ["999,999 tokens, under 1,000,000"]),
        (1_000_000, ENOUGH | {"training_nouns": 499}, ["499 training nouns, under 500"]),
        (1_000_000, ENOUGH | {"evaluation_nouns": 139, "wordlist_entries": 200}, ["139 evaluation nouns, under 140"]),
        (1_000_000, ENOUGH | {"wordlist_entries": 281}, ["49% coverage, under 50%"]),
        (1_000_000, ENOUGH | {"wordlist_entries": 400, "neuter_entries": 120}, []),
    ],
)
def test_each_shortfall_is_named_except_in_a_generated_language(tokens, lexicon, reasons):
    assert list(map(shortfall_text, shortfalls(tokens, lexicon, synthetic=False))) == reasons
    assert shortfalls(tokens, lexicon, synthetic=True) == []


@pytest.mark.parametrize(
    ("tagger", "passed", "text"),
    [
        ({"dev_unseen_lemma_accuracy": 0.8, "unseen_lemma_accuracy": 0.7}, True, "80.0% of unseen dev words"),
        ({"dev_unseen_lemma_accuracy": 0.0, "unseen_lemma_accuracy": 0.9}, False, "0.0% of unseen dev words"),
        ({"unseen_lemma_accuracy": 0.7999}, False, "79.9% of unseen test words"),
    ],
)
def test_the_80_percent_rule_uses_dev_and_else_test(tagger, passed, text):
    rule = qualification(tagger)
    assert (rule.passed, qualifying(rule)) == (passed, text)


def test_without_unseen_words_there_is_no_verdict():
    assert qualification({"lemma_accuracy": 1.0}) is None


@pytest.mark.parametrize(("feminine", "warned"), [(100, None), (180, "masculine"), (20, "feminine")])
def test_a_lopsided_evaluation_set_is_warned_of(feminine, warned):
    lexicon = {"evaluation_nouns": 200, "evaluation_feminine": feminine}
    language = {"name": "Romanian", "synthetic": False, "results": [], "tagger": {}, "lexicon": lexicon}
    language |= {"too_little_data": [], "verdicts": {}}
    best = spearmanr(range(200), [rank >= 20 for rank in range(200)]).statistic
    expected = (
        f"Romanian: only 20 of the 200 evaluation nouns are {warned}. Accuracy has little room above the majority "
        f"class, and rho cannot exceed {best:.2f}."
    )
    assert list(gender_warnings(language)) == ([expected] if warned else [])
