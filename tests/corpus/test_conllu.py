from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Contraction, Sentence, Word, format_conllu, read_conllu
from genderlens.errors import InputError
from genderlens.morphology.gender import noun_gender


def row(*cells):
    return "\t".join([*cells, *["_"] * (10 - len(cells))]) + "\n"


def test_ranges_empty_nodes_spaces_and_odd_genders(write):
    content = (
        "# text = del mar 10 000\n"
        + row("1-2", "del")
        + row("1", "de", "de", "ADP")
        + row("2", "el", "_", "DET")
        + row("2.1", "hay", "haber", "VERB")
        + row("3", "mar", "mar", "NOUN", "_", "Gender=Fem,Masc")
        + row("4", "10\u00a0000", "10 000", "NUM")
    )
    dropped = Counter()
    (sentence,) = read_conllu(write("a.conllu", content), dropped)
    assert list(sentence.tokens()) == [("del", ["de", "el"]), ("mar", ["mar"]), ("10 000", ["10 000"])]
    assert dropped == {"empty nodes": 1}
    tags = (sentence.words[2].tag, "NOUN", "PROPN|Gender=Fem", "NOUN|Gender=Fem|Number=Sing")
    assert [noun_gender(tag) for tag in tags] == [None, None, None, "f"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (row("1", "a") + "2 b b X\n", "line 2: CoNLL-U has 10 columns"),
        (row("one", "a"), "line 1: 'one' is not a word number"),
        (row("1", "a") + row("1", "b"), "line 2: word 1 stands where word 2 should"),
        (row("1-2", "del") + row("1", "de"), "line 2: the sentence ends without words 1-2"),
    ],
)
def test_bad_files_name_the_line(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_conllu(write("a.conllu", content)))


TEXT = st.text("añ#_.-1", min_size=1, max_size=5)
WORDS = st.lists(st.builds(Word, TEXT, TEXT, st.sampled_from(["X", "NOUN|Gender=Fem|Number=Sing"])), min_size=2)


@given(st.lists(st.builds(Sentence, WORDS, st.sampled_from([[], [Contraction("del", 0, 2)]]), st.just(["# c"]))))
def test_written_sentences_come_back(write, sentences):
    assert list(read_conllu(write("a.conllu", "".join(map(format_conllu, sentences))))) == sentences
