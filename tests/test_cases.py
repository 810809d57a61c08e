"""The files in ../shared/cases, which are modelled on public bug reports, with their right results."""

import json
from collections import Counter

import pytest

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.document import Reading
from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.settings import CountSettings

pytestmark = pytest.mark.filterwarnings("ignore::genderlens.errors.InputWarning")


@pytest.fixture
def cases(mirror):
    return mirror.with_name("cases")


@pytest.fixture
def preview(command, cases):
    return lambda name, *more, **status: command("add", "corpus", cases / name, "--dry-run", *more, **status)


@pytest.mark.parametrize(
    ("name", "tokens"),
    [
        *(("truncated-tweets/both.csv", 4800), ("truncated-tweets/stream.jsonl", 4800), ("parlamint-folder", 4800)),
        *(("parlamint-tei", 4800), ("tsv-quotes/swallow.tsv", 4800), ("tsv-quotes/unquoted.tsv", 4801)),
        *(("tsv-quotes/rownames.tsv", 4800), ("html-in-cells/posts.csv", 4440), ("nexis-dates/nexis.csv", 4800)),
        *(("reddit/comments.jsonl", 4800), ("column-names/pandas-default.json", 4800)),
    ],
)
def test_120_documents_of_four_years(preview, name, tokens):
    said = " ".join(preview(name).out.split())
    assert "Documents 120 Years 2016 to 2019, of which 4 have text" in said
    assert f"Tokens {tokens:,} " in said


@pytest.mark.parametrize(
    ("name", "language", "expected"),
    [
        ("twarc-newlines/tweets.csv", None, {"she": 76, "nshe": None}),
        ("html-in-cells/posts.csv", None, dict.fromkeys(["amp", "href", "example", "page", "her"])),
        ("pdf-text/pdf.csv", None, {"officer": 239, "engineer": 241}),
        ("turkish-case/texts.csv", "tr", {"işçi": 308, "kadın": 96}),
        ("hyphenated-word/texts.csv", None, {"sage-femme": 299, "femme": 90}),
        ("persian-zwnj/texts.csv", None, {"روزنامه\u200cنگار": 291, "نگار": None}),
    ],
)
def test_words_are_counted_as_people_would(cases, name, language, expected):
    settings = CountSettings(first_year=2016, last_year=2019, language=language)
    counts = count_corpus(cases / name, settings, keep=expected, dropped=Counter())
    found = dict(zip(counts.words, counts.frequencies.sum(axis=0).tolist(), strict=True))
    assert {word: found.get(word) for word in expected} == expected


@pytest.mark.parametrize(
    ("name", "message", "remedy"),
    [
        ("year-9999/sentinel.csv", "line 7: the year 9999", "--set bias.counts.last_year=2019"),
        ("year-9999/typo.csv", "line 7: the year 216", "--set bias.counts.first_year=2016"),
        (
            "column-names/texts-column.csv",
            "the column text. The columns found are year and texts",
            "--text-column texts",
        ),
        ("chinese-unsegmented/texts.csv", "needs spaces between words", ""),
        ("reddit/RC_2016-03.zst", "Zstandard", ""),
    ],
)
def test_refusals_name_the_cause_and_a_remedy_that_works(command, preview, cases, name, message, remedy):
    for err in (preview(name, status=2).err, command("bias", cases / name, "--words=nurse", status=2).err):
        assert message in err
        assert remedy in err
    if remedy:
        assert "2016 to 2019" in preview(name, *remedy.split()).out


def test_dates_and_speakers(cases):
    def read(name):
        return list(dated_documents(cases / name, Reading(months=True), Counter()))

    assert {date for _, date, _ in read("two-date-columns/texts.csv")} == {(1987, month) for month in range(1, 13)}
    assert {about["speaker_gender"] for *_, about in read("parlamint-folder")} <= {"F", "M"}
    assert {(date.month, about["speaker"]) for _, date, about in read("parlamint-tei")} == {(3, "a")}


def test_cells_that_excel_cut(preview):
    assert "cut at Excel's limit of 32,767 characters" in preview("xlsx-32767/long.xlsx").err


@pytest.mark.parametrize("name", ["text", "json", "noticias.csv"])
def test_extracted_articles(command, cases, name):
    first, second = command("extract", cases / "wikiextractor-output" / name).out.split("\n\n")
    assert (first.split()[:3], second.split()[-1]) == (["El", "molino", "está"], "plaza.")


def test_a_parliaments_table_without_quoting(mirror):
    reading = Reading(months=True)
    speeches = dated_documents(mirror / "parlamint/parlamint-es.tsv.xz", reading, Counter())
    assert Counter(sex for _, sex in {(about["speaker"], about["sex"]) for *_, about in speeches}) == {
        "M": 478,
        "F": 345,
        "U": 1,
    }
    assert (reading.account.years.total(), reading.account.warnings) == (16_314, {})


@pytest.mark.parametrize(
    ("folder", "clean", "others"),
    [
        ("german-case", ("cased.vec", "cased.csv"), [("cased.vec", "lower.csv")]),
        (
            "vector-keys",
            ("plain.vec", "nouns.csv"),
            [
                *((name, "nouns.csv") for name in ("pos.vec", "r-quoted.txt", "text2vec.txt")),
                ("plain.vec", "lexique.tsv"),
            ],
        ),
    ],
)
def test_vectors_and_lexicons_give_the_clean_files_rho(command, cases, folder, clean, others):
    def rho(vectors, nouns):
        files = cases / folder / vectors, "--eval", cases / folder / nouns
        return json.loads(command("dimension", *files, "--closed-form", "--json").out)["rho"]

    assert [rho(*files) for files in others] == pytest.approx([rho(*clean)] * len(others))
    assert rho(*clean) > 0.8
