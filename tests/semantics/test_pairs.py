"""Which adjectives go with which noun."""

from collections import Counter

from genderlens.corpus.conllu import Sentence, Word, format_conllu, parse_conllu
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.shards import Shard
from genderlens.semantics.pairs import ADJACENT, Adjectives, find_links, learn_patterns

NO_REPAIR = Repair({}, frozenset(), {}, frozenset())


def sentence(text, **amod):
    words = [Word(form, form, tag) for form, tag in (word.split("/") for word in text.split())]
    forms = [word.form for word in words]
    return Sentence(words, amod={forms.index(adjective): forms.index(noun) for adjective, noun in amod.items()})


TREEBANK = [sentence("bayit/NOUN ha/DET gadol/ADJ", gadol="bayit"), sentence("tov/ADJ yom/NOUN")] * 20


def paired(corpus, treebank=TREEBANK, parsed=(), repair=NO_REPAIR, ratings=None):
    return Adjectives.count(find_links([Shard.from_sentences(corpus)], treebank, parsed), repair, ratings or {})


def test_the_treebank_shows_where_adjectives_stand_and_without_syntax_both_sides_count():
    assert learn_patterns(TREEBANK) == [(2, ("DET",))]
    assert learn_patterns([Sentence(each.words) for each in TREEBANK]) == ADJACENT


def test_a_pattern_holds_within_one_sentence():
    corpus = [
        sentence("x/ADJ ir/NOUN ha/DET yafa/ADJ"),
        sentence("ir/NOUN ha/DET"),
        sentence("y/ADJ ir/NOUN be/ADP z/ADJ"),
    ]
    assert paired(corpus).by_noun == {"ir": {"yafa": 1}}


def test_a_parsed_corpus_is_paired_by_its_own_syntax_which_survives_being_written():
    parsed = [sentence("yafa/ADJ a/X b/X c/X ir/NOUN ha/DET x/ADJ", yafa="ir")]
    again = list(parse_conllu(format_conllu(parsed[0]).split("\n"), "text", Counter()))
    assert paired(parsed, parsed=[each.without_rows() for each in again]).by_noun == {"ir": {"yafa": 1}}


def test_a_token_is_an_adjective_whatever_the_tagger_made_of_one_of_its_genders(tmp_path):
    corpus = [sentence("libro/NOUN rojo/ADJ")] * 3 + [sentence("casa/NOUN roja/VERB"), sentence("casa/NOUN cae/VERB")]
    repair = Repair({"rojo": "roj", "roja": "roj"}, frozenset(), {}, frozenset())
    adjectives = paired(corpus, [], repair=repair, ratings={"rojo": 3, "cae": 1})
    assert adjectives == Adjectives({"casa": {"roj": 1}, "libro": {"roj": 3}}, {"roj": 3})
    adjectives.save(tmp_path / "adjectives.json")
    assert Adjectives.load(tmp_path / "adjectives.json") == adjectives
