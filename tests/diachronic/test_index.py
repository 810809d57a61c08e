"""Terms, the index of a corpus, searching it, and its documents' metadata."""

from collections import Counter
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.counts.tokens import TokenStore
from genderlens.diachronic.index.building import WrittenWords, split_sentences
from genderlens.diachronic.index.counting import count_index
from genderlens.diachronic.index.metadata import Metadata, parse_filters
from genderlens.diachronic.index.passages import find_passages, quote_terms, quote_vocabulary
from genderlens.diachronic.index.search import find_terms
from genderlens.diachronic.settings import ChangeSettings, CountSettings
from genderlens.diachronic.sizes import counting_sizes
from genderlens.diachronic.terms import parse_term
from genderlens.errors import InputError
from genderlens.studies.bias.measuring.changes import draw_sample, with_terms
from genderlens.studies.bias.question import Text
from support.handmade import model_of
from support.speeches import WORDS, indexed, speeches

TEXTS = {
    "year": [1901, 1900, 1910, 1920],
    "country": ["FRA", "fra", "PER", "YUG"],
    "text": [
        "The Prime Minister spoke. Mr. Smith is prime. Minister, sit!",
        "A sage-femme came, and the teachers left.",
        "The prime minister met a teacher.",
        " ".join(["rain"] * 400 + ["teacher"] + ["snow"] * 400),
    ],
}


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return indexed(pd.DataFrame(TEXTS), tmp_path_factory.mktemp("few"))


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("many")
    return indexed(frame := speeches(speakers=8), folder), frame, folder


@pytest.mark.parametrize(
    ("typed", "key", "phrases"),
    [
        (" Nurse ", "nurse", [["nurse"]]),
        ("Prime  Minister", "Prime Minister", [["prime", "minister"]]),
        ("teacher|Teachers|teacher", "teacher|Teachers|teacher", [["teacher"], ["teachers"]]),
        ("sage-femme", "sage-femme", [["sage-femme"]]),
        ("maître d’école", "maître d’école", [["maître", "d", "école"]]),
    ],
)
def test_a_term_is_read_as_it_is_typed(typed, key, phrases):
    assert parse_term(typed) == (key, tuple(map(tuple, phrases)))


@given(st.text("aB é|-'1", max_size=12))
def test_any_text_is_refused_or_gives_a_key_that_means_the_same(text):
    try:
        term = parse_term(text)
    except ValueError as error:
        assert repr(text) in str(error)
    else:
        assert parse_term(term.key) == term and all(map(all, term.phrases))


@given(st.text("Aa .!?”\n", max_size=40))
def test_the_sentences_together_are_the_text(text):
    assert "".join(split_sentences(text)) == text


@given(st.lists(st.sampled_from(WORDS[:4]), min_size=1, max_size=3))
def test_a_search_finds_what_a_plain_scan_does(spoken, phrase):
    index, frame, _ = spoken
    sentences = [sentence.lower().split() for text in frame.text for sentence in text.split(".")]
    expected = sum(words[at : at + len(phrase)] == phrase for words in sentences for at in range(len(words)))
    (starts,) = find_terms(index, [parse_term(" ".join(phrase))])
    assert len(starts) == expected and all(index.words[code] == phrase[0] for code in index.tokens[starts])


def test_counting_the_index_is_counting_the_corpus(spoken, tmp_path):
    index, _, folder = spoken
    settings = CountSettings(first_year=2000, last_year=2007, period_years=2, vocabulary=20)
    direct = count_corpus(folder / "speeches.csv", settings, keep={"clerk"}, dropped=Counter())
    counts, _, _ = count_index(index, settings, keep={"clerk"}, scratch=tmp_path)
    assert (counts.words, counts.tokens) == (direct.words, direct.tokens)
    assert all((ours != theirs).nnz == 0 for ours, theirs in zip(counts.positive, direct.positive, strict=True))


def test_passages_come_in_the_order_of_time_and_no_phrase_spans_two_sentences(index):
    def texts(term, **options):
        return [passage["text"] for passage in find_passages(index, parse_term(term), **options)[1]]

    assert texts("prime minister") == ["The Prime Minister spoke.", "The prime minister met a teacher."]
    assert texts("smith") == ["Mr. Smith is prime."]
    assert texts("sage-femme") == texts("teacher|teachers")[:1] == [TEXTS["text"][1]]
    assert texts("minister", near=parse_term("teacher")) == texts("minister", documents=index.years > 1905)
    assert find_passages(index, parse_term("minister"), limit=1) == (
        3,
        [{"date": "1901", "year": 1901, "text": "Minister, sit!", "metadata": {"year": "1901", "country": "FRA"}}],
    )
    long = texts("teacher")[-1]
    assert len(long) < 1010 and long.startswith("… rain") and long.endswith("snow …") and "teacher" in long
    assert list(quote_terms(index, list(map(parse_term, ["unheard", "rain"])), count=2)) == ["rain"]


def test_a_vocabulary_is_quoted_from_all_over_the_chosen_documents_within_a_budget(spoken, monkeypatch):
    index, words = spoken[0], ["clerk", "nurse", "astronaut"]
    chosen = np.array(index.column("sex")) == "F"
    quoted = quote_vocabulary(index, words, count=3, documents=chosen)
    assert list(quoted) == words[:2]
    for word, passages in quoted.items():
        real = [(own["date"], own["text"]) for own in find_passages(index, parse_term(word), documents=chosen)[1]]
        assert all((own["date"], own["text"]) in real for own in passages)
        assert passages[0]["year"] < passages[1]["year"] < passages[2]["year"]
    assert quote_vocabulary(index, words, count=0) == {}
    monkeypatch.setattr("genderlens.diachronic.index.passages._MOST_SAMPLED", 1)
    assert {word: len(own) for word, own in quote_vocabulary(index, words, count=3).items()} == {"clerk": 1}


def test_conditions_on_one_column_are_alternatives_in_any_letter_case(index):
    metadata = Metadata(index, "corpus")
    assert metadata.passing(parse_filters(["Country=per", "country=Fra"])).tolist() == [True, True, True, False]
    assert metadata.passing(parse_filters(["country=FRA", "year=1901"])).tolist() == [True, False, False, False]


@pytest.mark.parametrize("typed", ["FRA", "fra"])
def test_a_condition_takes_all_spellings_of_its_value_as_a_group_does(index, typed):
    assert Metadata(index, "corpus").passing({"country": [typed]}).tolist() == [True, True, False, False]


@given(st.lists(st.text("aB é-\u2010\n\x1c\xa0\xad1.ы\ud800", max_size=12), max_size=6))
def test_sentences_that_are_coded_together_get_the_codes_that_they_would_alone(sentences):
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        alone, together = TokenStore(Path(one), gap=1), WrittenWords(Path(other), keep=(), language=None)
        assert list(map(together.add, sentences)) == [alone.add(0, sentence) for sentence in sentences]
        assert list(chain(*together.blocks())) == (list(chain(*alone.blocks(0))) if alone.periods else [])
        assert together.header()["words"] == list(alone.ids)


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        (["country"], "is not COLUMN=VALUE"),
        (["contry=PER"], "has no column 'contry' for --where. Its columns are country and year. Did you mean country?"),
        (["country=PERU"], "no document has the country 'PERU'. Give one such as 'PER'"),
        (["country=PER", "year=1900"], "no document meets all the conditions"),
    ],
)
def test_a_condition_that_nothing_meets_is_refused(index, conditions, message):
    with pytest.raises(InputError, match=message):
        Metadata(index, "corpus").passing(parse_filters(conditions))


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("Country,Region\nFRA,Europe\nper,Americas\nPER,Americas\nJPN,Asia\n,\n", []),
        ("code;region\nFRA;Europe\nPER;Americas\n", ["Country=Code"]),
        ('[{"country": "FRA", "region": "Europe"}, {"country": "PER", "region": "Americas"}]', ["country"]),
        ("country\tyear\tregion\nFRA\t1900\tEurope\nFRA\t1901\tEurope\nFRA\t1902\tAsia\nPER\t1910.0\tAmericas\n", []),
    ],
)
def test_a_second_table_is_joined_on_its_key(index, write, table, keys):
    metadata = Metadata(index, "corpus", write("regions", table), keys)
    assert metadata.column("region", "--by").tolist() == ["Europe", "Europe", "Americas", ""]
    assert [key[:3] for key in metadata.unmatched.elements()] == ["YUG"]


@pytest.mark.parametrize(
    ("table", "keys", "message"),
    [
        ("code,region\nFRA,Europe\n", [], "The columns found are code and region.*--on COLUMN=ITS_COLUMN"),
        ("country,region\nFrance,Europe\n", [], "The documents have 'FRA', 'fra', 'PER' and 1 more, and the table 'fr"),
        (
            "country,region\nFRA,Europe\nFRA,Asia\n",
            [],
            "line 3: 'fra' has the region 'Asia' here, and 'Europe' in line 2",
        ),
        ("code,region\nFRA,Europe\n", ["state=code"], "has no column 'state' for --on"),
        ("country\nFRA\n", [], "has no column besides its key"),
        ("country,region\n", [], "has no row with a key"),
    ],
)
def test_a_table_that_cannot_be_joined_is_refused(index, write, table, keys, message):
    with pytest.raises(InputError, match=message):
        Metadata(index, "corpus", write("regions.csv", table), keys).column("region", "--by")


def test_a_column_that_both_tables_have_is_refused_only_when_it_is_used(index, write):
    metadata = Metadata(index, "corpus", write("t.csv", "country,year,region\nPER,1821,Americas\n"), ["country"])
    assert np.flatnonzero(metadata.passing({"region": ["americas"]})).tolist() == [2]
    with pytest.raises(InputError, match="has the column year, and so has corpus"):
        metadata.column("year", "--by")


@pytest.mark.parametrize(("documents", "length"), [(0, 1), (10_000, 1), (80, 1), (100, 10)])
def test_only_books_are_gathered_into_longer_periods(documents, length):
    assert counting_sizes(dict.fromkeys(range(1840, 1920), 150_000), documents=documents)["period_years"] == length


def test_a_merged_term_is_folded_in_from_all_its_uses(spoken, monkeypatch, tmp_path):
    index, terms = spoken[0], [parse_term("clerk|judge")]
    counts, _, _ = count_index(index, CountSettings(first_year=2000, last_year=2007), keep=(), scratch=tmp_path)
    vectors = np.random.default_rng(0).normal(size=(len(counts.words), 3))
    model = model_of(dict(zip(counts.words, vectors, strict=True)), counts.years)
    sample = draw_sample(counts, Text(index, Metadata(index, "corpus"), 4), ChangeSettings())
    whole = with_terms(model, counts, sample, terms)
    monkeypatch.setattr("genderlens.diachronic.change.sample._MOST_USES", 10)
    frequent = with_terms(model, counts, sample, terms)
    assert whole.words[-1] == "clerk|judge" and whole.frequencies[:, -1].sum() > 100
    for name in ("frequencies", "vectors", "nu"):
        np.testing.assert_allclose(getattr(frequent, name), getattr(whole, name), atol=1e-5)
