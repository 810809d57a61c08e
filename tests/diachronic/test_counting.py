"""Whole corpora against a naive counter, with buffers so small that everything goes through the disk."""

import gzip
import zipfile
from collections import Counter, defaultdict
from functools import partial
from itertools import combinations
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from genderlens.corpus.dated import ngrams
from genderlens.diachronic.counts import tallies, tokens
from genderlens.diachronic.counts.corpora import count_corpus, survey_corpus
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.words import split_words
from genderlens.errors import InputError
from genderlens.storage import Format

LETTERS = "abcdefghijklmnopqrstuvwxyz"
FIVEGRAMS = st.dictionaries(
    st.tuples(*[st.sampled_from(["she", "She", "he", "año", '"', "12", "_START_", "he_PRON", "_NOUN_"])] * 5),
    st.dictionaries(st.integers(1968, 1975), st.integers(1, 10**10), min_size=1, max_size=3),
    max_size=12,
)
TWO_YEARS = {("he", "he", "she", "he", "she"): {1970: 1, 1974: 2}}

count = partial(count_corpus, keep=(), dropped=Counter())


@pytest.fixture(autouse=True)
def _small_buffers(monkeypatch):
    monkeypatch.setattr(tokens, "BLOCK_TOKENS", 13)
    monkeypatch.setattr(tokens, "BUFFER_BYTES", 100)
    monkeypatch.setattr(tallies, "BUFFER_ENTRIES", 5)
    monkeypatch.setattr(tallies, "_MOST_RUNS", 3)
    monkeypatch.setattr(ngrams, "_BLOCK_BYTES", 200)


def pairs(counts):
    return {
        (year, counts.words[row], counts.words[column]): weight
        for year, matrix in zip(counts.years, counts.positive, strict=True)
        for (row, column), weight in matrix.todok().items()
    }


def naive_pairs(runs, vocabulary, window):
    """Each run is a period, some consecutive words, and how often they occur."""
    expected = defaultdict(float)
    for year, words, times in runs:
        for (left, one), (right, other) in combinations(enumerate(words), 2):
            if (between := right - left - 1) < window and one in vocabulary and other in vocabulary:
                expected[year, one, other] += times * (1 - between / window)
                expected[year, other, one] += times * (1 - between / window)
    return pytest.approx(dict(expected), rel=1e-6)


def shard(version, fivegrams):
    lines = []
    for words, years in fivegrams.items():
        if version == 2020:
            lines.append("\t".join([" ".join(words), *(f"{year},{times},1" for year, times in years.items())]))
        else:
            pages = "\t1" if version == 2009 else ""
            lines += [f"{' '.join(words)}\t{year}\t{times}{pages}\t1" for year, times in years.items()]
    return "\n".join(lines).encode()


@settings(max_examples=25)
@given(
    st.lists(st.tuples(st.integers(1968, 1980), st.text(LETTERS, min_size=1, max_size=30)), max_size=8),
    st.sets(st.integers(1971, 1978), min_size=1),
    st.integers(1, 6),
)
def test_running_text_matches_a_naive_counter(documents, starts, window):
    documents = [*documents, (1970, LETTERS), (1978, "abab")]
    chosen = CountSettings(last_year=1978, period_starts=sorted(starts), vocabulary=20, window=window)
    texts = ((year, ", ".join(text.upper())) for year, text in documents)
    counts = count_periods(texts, chosen, keep={"z"}, dropped=Counter())

    runs = [
        (max(start for start in (1970, *starts) if start <= year), text, 1)
        for year, text in documents
        if 1970 <= year <= 1978
    ]
    totals = Counter("".join(text for _, text, _ in runs))
    ranked = sorted(totals, key=lambda word: (-totals[word], word))
    assert counts.words == [word for rank, word in enumerate(ranked) if rank < 20 or word == "z"]
    assert counts.years == sorted({year for year, _, _ in runs})
    for year, frequencies, size in zip(counts.years, counts.frequencies, counts.tokens, strict=True):
        period = "".join(text for start, text, _ in runs if start == year)
        assert (frequencies.tolist(), size) == (list(map(period.count, counts.words)), len(period))
    assert pairs(counts) == naive_pairs(runs, counts.words, window)


def count_documents(documents, keep=()):
    dropped = Counter()
    counts = count_periods(documents, CountSettings(vocabulary=20), keep=keep, dropped=dropped)
    return counts, dropped


@pytest.mark.parametrize(
    "stream", [list, iter, lambda words: " ".join(words).split(" ")], ids=["list", "iter", "split"]
)
def test_token_streams_give_the_counts_of_their_text(stream):
    texts = [
        (1969, "Too early"),
        (1970, f"She's 12, and he is well-known. {' '.join(LETTERS)}"),
        (1970, "El AÑO, she said"),
        (1971, "1234"),
        (1972, "He said: she, she and he."),
    ]
    expected, expected_dropped = count_documents(texts, keep={"z"})
    found, dropped = count_documents(((year, stream(split_words(text))) for year, text in texts), keep={"z"})
    assert (found.words, found.years, found.tokens) == (expected.words, [1970, 1972], expected.tokens)
    assert found.frequencies.tolist() == expected.frequencies.tolist()
    assert pairs(found) == pairs(expected)
    assert dropped == expected_dropped == {"documents outside the years": 1, "documents without words": 1}


def test_tokens_stay_whole_even_beside_text_that_is_split(tmp_path):
    whole = ["prime minister", "Haus|NOUN", "Haus", "1984", "prime minister"]
    counts, _ = count_documents([(1970, "Haus|NOUN prime minister"), (1971, whole), (1972, "Haus|NOUN")])
    assert counts.words == ["haus", "noun", "prime minister", "1984", "Haus", "Haus|NOUN", "minister", "prime"]
    assert (counts.tokens, counts.frequencies[1].tolist()) == ([4, 5, 2], [0, 0, 2, 1, 1, 1, 0, 0])
    runs = [(1970, ["haus", "noun", "prime", "minister"], 1), (1971, whole, 1), (1972, ["haus", "noun"], 1)]
    assert pairs(counts) == naive_pairs(runs, counts.words, CountSettings().window)
    counts.save(tmp_path / "counts.npz")
    assert Counts.load(tmp_path / "counts.npz").words == counts.words


@pytest.mark.parametrize("version", [2009, 2012, 2020])
@settings(max_examples=10)
@given(shards=st.lists(FIVEGRAMS, max_size=3), window=st.integers(1, 5))
def test_ngrams_match_a_naive_counter(tmp_path, version, shards, window):
    folder, shards = Path(mkdtemp(dir=tmp_path)), [*shards, TWO_YEARS]
    for number, fivegrams in enumerate(shards):
        if version == 2009:
            with zipfile.ZipFile(folder / f"{number}.csv.zip", "w") as archive:
                archive.writestr(f"{number}.csv", shard(version, fivegrams))
        else:
            (folder / f"{number}.gz").write_bytes(gzip.compress(shard(version, fivegrams)))
    counts = count(folder, CountSettings(period_years=2, window=window))
    runs = [
        (year - year % 2, [word.lower() for word in words], times)
        for fivegrams in shards
        for words, years in fivegrams.items()
        for year, times in years.items()
        if year >= 1970 and not {"he_PRON", "_NOUN_"} & {*words}
    ]
    assert pairs(counts) == naive_pairs(runs, {"she", "he", "año"}, window)
    assert counts.frequencies[0, counts.words.index("she")] == -(
        -sum(times * words.count("she") for year, words, times in runs if year == 1970) // 5
    )


def test_unigrams_choose_the_vocabulary(write, tmp_path):
    write("books/1.tsv", "".join(f"{letter}\t1970\t{100 - rank}\t1\n" for rank, letter in enumerate(LETTERS)))
    write("books/5.tsv", "a b x y z\t1970\t50\t1\na b x y z\t1971\t5\t1\n")
    counts = count(tmp_path / "books", CountSettings(vocabulary=20), keep={"z", "absent"})
    assert (counts.words, counts.tokens) == (["a", "b", "z"], [50, 5])
    assert survey_corpus(tmp_path / "books").tokens == {1970: 50, 1971: 5}


def test_a_damaged_shard_names_its_line(write):
    path = write("5.tsv", "a b c d e\t1970\t50\t1\n" * 30 + "a b c d e\t1971\n")
    with pytest.raises(InputError, match=r"5\.tsv, line 31: expected n-gram, year, matches and volumes"):
        count(path, CountSettings())


def test_real_lines_of_the_three_ngram_formats(mirror):
    dropped = Counter()
    counts = count(mirror / "ngrams", CountSettings(first_year=1800), dropped=dropped)
    assert (counts.years, dropped["tagged n-grams"]) == ([1860, 1991], 2)
    assert pairs(counts)[1991, "analysis", "as"] == 0.25


def test_periods_of_months(write):
    path = write("t.csv", "year,month,text\n1987,1,a b\n1987,March,a b\n1987,4,b c\n1988,12,c d\n")
    counts = count(path, CountSettings(first_year=1987, period_months=3))
    assert (counts.years, counts.tokens) == ([1987, 1987.25, 1988.75], [4, 2, 2])
    assert survey_corpus(path).tokens == {1987: 6, 1988: 2}
    assert list(survey_corpus(path).tokens_by_month) == [1987, 1987 + 2 / 12, 1987.25, 1988 + 11 / 12]


@pytest.mark.parametrize(
    ("content", "chosen", "message"),
    [
        ("year,text\n1987,a b\n", {}, r"t\.csv: .* 1 period.*All of it is from 1987\. Add text from another year"),
        ("year,text\n1850,a b\n1851,a b\n", {}, r"t\.csv: .*text from 1850-1851\. Set bias\.counts\.first_year"),
        ("year,text\n1987,12\n", {}, r"t\.csv: .*no words at all"),
        ("year,text\n1987,a\n1988,b\n", {}, r"t\.csv: no two words"),
        ("date,text\n03/04/1987,a b\n", {"period_months": 6}, "line 2: '03/04/1987' leaves the month open"),
        ("a b c d e\t1970\t50\t1\n", {"period_months": 6}, "n-grams are dated by year"),
        ("a b c d e\t1970\t50\t1\n", {}, r"t\.csv: .*All of it is from 1970"),
    ],
)
def test_a_corpus_that_cannot_show_change(write, content, chosen, message):
    with pytest.raises(InputError, match=message):
        count(write("t.csv", content), CountSettings(**chosen))


def test_counts_are_of_32_bits_and_leave_nothing_in_the_scratch_folder(write, tmp_path):
    path = write("t.csv", "year,text\n1987,a a b\n1990,b c a\n")
    counts = count(path, CountSettings(), scratch=tmp_path / "scratch")
    assert list((tmp_path / "scratch").iterdir()) == []
    counts.save(tmp_path / "counts.npz")
    loaded = Counts.load(tmp_path / "counts.npz")
    assert pairs(loaded) == pairs(counts)
    for matrix in (*counts.positive, *loaded.positive):
        assert (matrix.dtype, matrix.indices.dtype, matrix.indptr.dtype) == (np.float32, np.int32, np.int32)


def test_counts_of_the_first_release_open(tmp_path):
    periods = np.array([[[2, 1.5], [1.5, 0]], [[0, 0.25], [0.25, 4]]], np.float32)
    upper = sparse.vstack([sparse.triu(sparse.csr_array(matrix)) for matrix in periods], format="csr")
    header = {"words": ["he", "she"], "years": [1970, 1972], "tokens": [3, 4]}
    arrays = {"data": upper.data, "indices": upper.indices.astype(np.int32), "indptr": upper.indptr}
    Format("counts", 1).write_arrays(tmp_path / "old.npz", header, frequencies=np.ones((2, 2), int), **arrays)
    loaded = Counts.load(tmp_path / "old.npz")
    np.testing.assert_array_equal([matrix.toarray() for matrix in loaded.positive], periods)
    assert (loaded.words, loaded.years, loaded.tokens) == tuple(header.values())
