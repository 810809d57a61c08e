from collections import Counter
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Contraction, Sentence, Word, read_conllu
from genderlens.morphology.tokeniser import MAX_SENTENCE_TOKENS, Tokeniser


@pytest.fixture(scope="module")
def tokeniser():
    splits = {"del": "de el", "mirarla": "mirar la", "cantarla": "cantar la", "darla": "dar la"}
    sentences = [
        Sentence([Word(form) for form in words.split()], [Contraction(token, 0, 2)]) for token, words in splits.items()
    ]
    return Tokeniser.from_json(Tokeniser.learn([*sentences, Sentence([Word("Sra."), Word("casa")])]).to_json())


def split(tokeniser, text):
    return [" ".join(sentence.forms) for sentence in tokeniser.sentences(text)]


def test_sentences_end_at_marks_but_not_at_abbreviations(tokeniser):
    text = '-¿Viene? dijo la Sra. Gil. "Son 3.500,5 reales." ¡Ay! pobre D. Juan... Fin'
    assert split(tokeniser, text) == [
        "- ¿ Viene ? dijo la Sra. Gil .",
        '" Son 3.500,5 reales . "',
        "¡ Ay ! pobre D. Juan ...",
        "Fin",
    ]


def test_contractions_are_split_in_any_case(tokeniser):
    assert split(tokeniser, "Del río del DEL") == ["De el río de el DE EL"]


def test_clitics_are_split_from_unseen_verbs_but_not_from_names(tokeniser):
    assert split(tokeniser, "guardarla darla Carla charla") == ["guardar la dar la Carla charla"]


def test_an_endless_sentence_is_cut_without_loss(tokeniser):
    lengths = [len(sentence.words) for sentence in tokeniser.sentences("y " * (MAX_SENTENCE_TOKENS + 5))]
    assert lengths == [MAX_SENTENCE_TOKENS, 5]


@given(st.text() | st.text("del Sra.¿?-'1,"))
def test_every_visible_character_lands_in_a_token(tokeniser, text):
    tokens = [token for sentence in tokeniser.sentences(text) for token, _ in sentence.tokens()]
    assert "".join(tokens) == "".join(text.split())


def learn(*written):
    """Each sentence is its text with | at the cuts that no space shows."""
    sentences = [
        Sentence(
            [Word(form) for form in text.replace("|", " ").split()], comments=[f"# text = {text.replace('|', '')}"]
        )
        for text in written
    ]
    return Tokeniser.from_json(Tokeniser.learn(sentences).to_json())


def test_elision_and_hyphenated_clitics_follow_the_treebank():
    french = learn("L'|eau d'|hier|, qu'|on aujourd'hui", "dit|-il peut-être", "voit|-il l'|arc-en-ciel|.")
    assert split(french, "Aujourd’hui l’homme s'en va, pense-t-il, qu'à peut-être porte-plume d'«or»") == [
        "Aujourd'hui l' homme s' en va , pense-t -il , qu' à peut-être porte-plume d' « or »"
    ]


def test_the_same_marks_are_cut_otherwise_in_another_treebank():
    romanian = learn("s-|a dus într-|o zi", "l-|am văzut dându|-se")
    assert split(romanian, "s-au într-un ducându-se") == ["s- au într- un ducându -se"]
    hebrew = learn('צה"ל בית|-|ספר ו|"|הארץ|"')
    assert split(hebrew, 'מנכ"ל תל-אביב') == ['מנכ"ל תל - אביב']


def test_elision_is_learned_without_text_comments():
    tokeniser = Tokeniser.learn([Sentence([Word(form) for form in ("l'", "eau", "dit", "-il", ".")])])
    assert split(tokeniser, "l'air pense-il.") == ["l' air pense -il ."]


def test_stacked_prefixes_and_suffixes_are_split_from_unseen_tokens():
    nouns = ["ספר", "בית", "מלך", "שולחן", "הר", "ורד", "חלון", "בגד", "גן", "דוד"]
    readings = [
        lambda noun: (noun, [noun]),
        lambda noun: (f"ה{noun}", ["ה", noun]),
        lambda noun: (f"וב{noun}", ["ו", "ב", "ה_", noun]),
        lambda noun: (f"{noun}נו", [f"{noun}_", "_של_", "_אנחנו"]),
    ]
    tokens = [reading(noun) for noun, reading in product(nouns, readings) if noun != "בגד" or reading is readings[0]]
    tokeniser = Tokeniser.learn(
        [
            Sentence(
                [Word(word, word, "NOUN") for word in words], [Contraction(token, 0, len(words))][: len(words) - 1]
            )
            for token, words in tokens
        ]
    )
    assert split(tokeniser, "הבגד ובבגד בגדנו הר ורד") == ["ה בגד ו ב ה_ בגד בגד_ _של_ _אנחנו הר ורד"]


@given(st.lists(st.text("del Sra.!)-'1A ", max_size=20), max_size=5))
def test_paragraphs_are_split_alike_together_and_apart(tokeniser, paragraphs):
    apart = [sentence for paragraph in paragraphs for sentence in tokeniser.sentences(paragraph)]
    assert list(tokeniser.tokenise("\n".join(paragraphs)).sentences()) == apart


@pytest.mark.parametrize(("treebank", "least"), [("fr/fr_sequoia", 0.98), ("he/he_htb", 0.85), ("it/it_isdt", 0.98)])
def test_real_text_is_split_as_its_treebank_does(mirror, treebank, least):
    train, test = (list(read_conllu(mirror / f"ud/{treebank}-ud-{part}.conllu.xz")) for part in ("dev", "test"))
    tokeniser, right = Tokeniser.learn(train), 0
    for sentence in test[:200]:
        (text,) = (line.removeprefix("# text = ") for line in sentence.comments if line.startswith("# text = "))
        found = Counter(form for each in tokeniser.sentences(text) for form in each.forms)
        right += (found & Counter(sentence.forms)).total()
    assert right >= least * sum(len(sentence.words) for sentence in test[:200])
