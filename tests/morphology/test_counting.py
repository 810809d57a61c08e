"""The counts that are made with arrays, against plain loops over the words of several shards."""

from collections import Counter

import numpy as np
import pytest

from genderlens.corpus.conllu import Sentence, Word, part_of_speech
from genderlens.morphology.gender import is_noun, is_plural
from genderlens.morphology.leaks.contexts import Contexts
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.nouns.agreement import _MODIFIERS, _context_cues, _own_cues, count_cues
from genderlens.morphology.shards import count_words, read_shards, write_shards
from genderlens.semantics.pairs import ADJACENT, Adjectives, link_by_patterns

GENDERS = {"casa": "f", "libro": "m", "alta": "f", "vieja": "f"}
WORDS = [
    *(
        Word(noun + end, noun, f"NOUN|Number={number}")
        for noun in GENDERS
        for end, number in (("", "Sing"), ("s", "Plur"))
    ),
    *(Word(form, form, "ADJ|Gender=Fem") for form in ("roja", "nueva", "alta")),
    *(Word("El", "el", "DET|Gender=Masc"), Word("del", "del", "ADP"), Word("ve", "ver", "VERB")),
]
REPAIR = Repair(
    {"roja": "rojo", "alta": "alto", "vieja": "viejo", "del": "de el"},
    frozenset(GENDERS),
    {"alta": 0.8, "vieja": 0.4},
    frozenset(),
)
_GENERATOR = np.random.default_rng(0)
SENTENCES = [[WORDS[at] for at in _GENERATOR.integers(len(WORDS), size=size)] for size in _GENERATOR.integers(1, 9, 60)]


@pytest.fixture(scope="module")
def shards(tmp_path_factory):
    write_shards(folder := tmp_path_factory.mktemp("shards"), map(Sentence, SENTENCES), shard_words=25)
    return list(read_shards(folder))


def around(words, place, reach):
    return [other for other in range(max(0, place - reach), min(len(words), place + reach + 1)) if other != place]


def plain_tokens(words):
    doubts = [REPAIR.modifiers.get(word.form, -1) if is_noun(word.tag) else np.inf for word in words]
    modifies = [
        own >= 0 and any(own > doubts[at] for at in around(words, place, 2)) for place, own in enumerate(doubts)
    ]
    return [REPAIR._token(word, modifies=own) for word, own in zip(words, modifies, strict=True)]


def test_words_and_their_readings(shards):
    assert [sentence.words for shard in shards for sentence in shard.sentences()] == SENTENCES
    assert count_words(shards) == Counter(word for words in SENTENCES for word in words)
    readings = Counter(pair for words in SENTENCES for pair in zip(words, plain_tokens(words), strict=True))
    assert REPAIR.count_readings(shards) == readings


def test_the_nouns_beside_each_token(shards):
    beside, by_gender = Counter(), Counter()
    for words in SENTENCES:
        for place, token in enumerate(tokens := plain_tokens(words)):
            for other in around(words, place, 1):
                if is_noun(words[other].tag) and tokens[other] in GENDERS:
                    beside[tokens[other], token.split(" ")[0 if other < place else -1]] += 1
                    by_gender[token, words[place].lemma, GENDERS[tokens[other]]] += 1
    contexts = Contexts(shards, REPAIR, GENDERS)
    assert contexts.beside.toarray().tolist() == [[beside[noun, own] for own in contexts.columns] for noun in GENDERS]
    for key, uses in contexts.uses.items():
        assert (uses.masculine, uses.feminine) == (by_gender[*key, "m"], by_gender[*key, "f"])


def test_the_adjectives_of_each_noun(shards):
    pairs, lead = Counter(), Counter()
    for words in SENTENCES:
        for place, (word, token) in enumerate(zip(words, tokens := plain_tokens(words), strict=True)):
            lead[token] += 1 if part_of_speech(word.tag) == "ADJ" else -1
            if is_noun(word.tag) and token == word.lemma:
                pairs.update((token, tokens[other]) for other in around(words, place, 1))
    found = Adjectives.count(link_by_patterns(shards, ADJACENT), REPAIR, {}).by_noun
    expected = {pair: count for pair, count in pairs.items() if lead[pair[1]] > 0}
    assert {(noun, token): count for noun, own in found.items() for token, count in own.items()} == expected != {}


def test_the_cues_of_each_noun(shards):
    counts, tokens = Counter(), Counter()
    for words in SENTENCES:
        for place, word in enumerate(words):
            if is_noun(word.tag):
                tokens[word.lemma] += 1
                counts.update((word.lemma, cue) for cue in _own_cues(word))
                for other in around(words, place, 2):
                    if abs(other - place) == 1 or part_of_speech(words[(other + place) // 2].tag) in _MODIFIERS:
                        cues = _context_cues(words[other])
                        counts.update((word.lemma, (other - place, is_plural(word.tag), cue)) for cue in cues)
    columns = [[(counts[noun, cue] / tokens[noun]) ** 0.5 for noun in GENDERS] for cue in {cue for _, cue in counts}]
    np.testing.assert_allclose(sorted(count_cues(shards, list(GENDERS)).toarray().T.tolist()), sorted(columns))
