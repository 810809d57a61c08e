import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.document import Reading
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.words import lacks_spaces, one_word, split_words
from genderlens.errors import InputWarning
from genderlens.studies.bias.settings import BiasSettings
from genderlens.workspace.previews import read_dated_contents
from support.forms import delimited


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Women's man-made 3rd L’homme said:he", "women s man made rd l homme said he"),
        ("Oﬃcer ｓｈｅ Congreſs 𝐇𝐞𝐫 Brand™ m² nº", "officer she congress her brand m nº"),
        ("İşçi STRASSE Straße ΟΔΟΣ", "işçi strasse straße οδος"),
        ("שָׁלוֹם צה״ל ג׳ירפה", "שלום צה\"ל ג'ירפה"),
        ("كِتَابٌ كتـــاب ﻛﺘﺎﺏ أَحْمَد", "كتاب كتاب كتاب أحمد"),
        ("за́мок ёлка й п’ять", "замок ёлка й п'ять"),
        ("روزنامه\u200cنگار، زن\u200c Auf\u200clage", "روزنامه\u200cنگار زن auflage"),
        ("col·lega coŀlega किताबें। tiếng", "col·lega col·lega किताबें tiếng"),
    ],
)
def test_one_rule_for_all_scripts(text, words):
    assert split_words(text) == split_words(unicodedata.normalize("NFD", text)) == words.split()


def test_a_language_decides_what_capital_i_becomes():
    assert [split_words("KADIN İşçi", code) for code in ("tr", "en")] == [["kadın", "işçi"], ["kadin", "işçi"]]
    assert BiasSettings.model_validate({"words": ["KADIN"], "counts": {"language": "tr"}}).words == ["kadın"]


@given(st.text("aAİıﬃé\u0301\u200c\u200d·'\"-אָ׳ـبَяʼ 1", max_size=12))
def test_any_word_of_a_text_can_be_asked_for(text):
    words = split_words(text)
    assert list(map(one_word, words)) == words


@pytest.mark.parametrize("text", ["", "prime minister", "-a", "a--b", "women's", "covid-19"])
def test_what_is_not_one_word(text):
    with pytest.raises(ValueError, match="not a single word"):
        one_word(text)


def totals(text, keep=()):
    """The words of a text that stands in each of two years."""
    settings = CountSettings(first_year=2000, last_year=2001)
    counts = count_periods([(2000, text), (2001, text)], settings, keep=keep, dropped=Counter())
    assert counts.tokens[0] == counts.frequencies[0].sum()
    return dict(zip(counts.words, counts.frequencies[0].tolist(), strict=True))


def test_the_corpus_tells_a_line_end_from_a_hyphen():
    text = "engi-\nneer NUR¬ SE man-\n kind mankind self-\nrespect self-respect pre- and and"
    expected = {"engineer": 1, "nurse": 1, "mankind": 2, "self": 2, "respect": 2, "pre": 1, "and": 2}
    assert totals(text) == expected


def test_a_hyphenated_word_that_is_followed_stays_whole():
    text = "la Sage-femme, l'ex-sage\u2011femme, sage-fem-\nme et sa femme dit-elle"
    parts = {"la": 1, "l": 1, "ex": 1, "et": 1, "sa": 1, "dit": 1, "elle": 1}
    assert totals(text, {"sage-femme", "femme"}) == parts | {"sage-femme": 3, "femme": 1}
    assert totals(text, {"femme"}) == parts | {"sage": 3, "femme": 4}
    with pytest.warns(InputWarning, match=r"femme \(60 of 80 times, as in sage-femme\)"):
        totals(f"{text} " * 10, {"femme"})


@given(st.lists(st.sampled_from(["a", "b", "ab", "-", "-\n", " ", " "])).map("".join))
def test_the_preview_counts_as_the_study_does(write, text):
    path = write("t.csv", delimited([("year", "text"), (2000, text := f"a b {text}"), (2001, text)]))
    found = read_dated_contents(path, Reading(), keep={"a-b"})
    assert found.words == {word: 2 * count for word, count in totals(text, {"a-b"}).items()}
    assert found.by_date.total() == found.words.total()


@pytest.mark.parametrize(
    ("text", "lacks"),
    [
        ("她在花园附近遇见了护士。", True),
        ("彼女は庭で看護師に会った。", True),
        ("เธอพบพยาบาลใกล้สวนเมื่อวานนี้", True),
        ("她 在 花园 附近 遇见 了 护士 。", False),
        ("เธอ พบ พยาบาล ใกล้ สวน", False),
        ("그녀는 정원에서 간호사를 만났다", False),
        ("The sign at the door said 中华人民共和国.", False),
    ],
)
def test_text_without_spaces_is_told(text, lacks):
    assert lacks_spaces(text) == lacks
