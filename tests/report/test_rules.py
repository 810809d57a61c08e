import pytest

from genderlens.report.rules import qualification, shortfalls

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
    assert shortfalls(tokens, lexicon, synthetic=False) == reasons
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
    assert (rule.passed, str(rule)) == (passed, text)


def test_without_unseen_words_there_is_no_verdict():
    assert qualification({"lemma_accuracy": 1.0}) is None
