"""A generated language with gender agreement, in which the truth is known.

Articles and adjectives agree with their noun. Nouns, adjectives and verbs fall into topics, each with as
many nouns of one gender as of the other. So the forms of a noun's contexts give its gender away, and their lemmas say
nothing of it unless a preference or a leak is planted, or gender is made to follow the topic.
"""

import math
import random
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.corpus.settings import SyntheticSettings

_TOPICS = 10
_WORDS_PER_TOPIC = 8
_ON_TOPIC = 0.8
_PLURAL = 0.25
_PERSONS_PREFERENCE = 0.5
_ARTICLES = ("k", "zan")
_GENDERS = ("Masc", "Fem")
_PREPOSITION = Word("pe", "pe", "ADP")


class Noun(NamedTuple):
    lemma: str
    gender: str
    topic: int
    is_person: bool = False


class SyntheticLanguage:
    """The seed decides the lexicon, which has a noun for each of `concepts`, and then the sentences."""

    def __init__(self, settings: SyntheticSettings, concepts: Sequence[str]) -> None:
        self._preference = settings.preference
        self._random = generator = random.Random(settings.seed)
        letters = ("bdfglmnprstv", "aeiou", "bdglmnrt", "aeiou", "bdfglmnprtv")
        stems = ["".join(stem) for stem in product(*letters)]
        generator.shuffle(stems)
        self._adjectives, self._verbs = (
            [[stems.pop() for _ in range(_WORDS_PER_TOPIC)] for _ in range(_TOPICS)] for _ in range(2)
        )
        leaky = [stem for stems in self._adjectives for stem in stems[: math.ceil(settings.leak * _WORDS_PER_TOPIC)]]
        self.leaks = {f"{stem}i": f"{stem}u" for stem in ([_ARTICLES[-1], *leaky] if leaky else ())}
        """The feminine lemmas that should not be, each with its paradigm's true one."""
        self.nouns = []
        # Dealt in turn, not drawn: in a random lexicon some topics would lean to one gender by chance.
        things = len(concepts) + settings.extra_nouns
        for number in range(things + settings.persons):
            pair, side = divmod(number, 2)
            ending = "e" if generator.random() < 0.3 else "oa"[side]
            topic = pair % _TOPICS
            if settings.meaning and generator.random() < settings.meaning:
                topic += side - topic % 2
            self.nouns.append(Noun(stems.pop() + ending, _GENDERS[side], topic, is_person=number >= things))
        self.wordlist = {concept: noun.lemma for concept, noun in zip(concepts, self.nouns, strict=False)}

    def adjectives(self) -> Iterator[tuple[str, int, int]]:
        """Yield each adjective's lemma, its topic, and 0 or 1 as masculine or feminine nouns can prefer it."""
        for topic, stems in enumerate(self._adjectives):
            yield from ((f"{stem}u", topic, place % 2) for place, stem in enumerate(stems))

    def sentences(self, count: int) -> Iterator[Sentence]:
        """Yield new sentences with their true annotation."""
        for _ in range(count):
            subject, other = self._random.choices(self.nouns, k=2)
            words, number = self._noun_phrase(subject)
            stem = self._random.choice(self._verbs[self._topic(subject)])
            words.append(Word(stem + ("en" if number == "Plur" else "et"), f"{stem}er", f"VERB|Number={number}"))
            complement, _ = self._noun_phrase(other)
            contractions = []
            if self._random.random() < 0.4:
                if complement[0].form == "ku":  # only the masculine contracts, as in Spanish "del"
                    contractions.append(Contraction("pek", len(words), len(words) + 2))
                words.append(_PREPOSITION)
            words[0] = words[0]._replace(form=words[0].form.capitalize())
            yield Sentence([*words, *complement, Word(".", ".", "PUNCT")], contractions)

    def _noun_phrase(self, noun: Noun) -> tuple[list[Word], str]:
        number, plural = ("Plur", "s") if self._random.random() < _PLURAL else ("Sing", "")
        side = _GENDERS.index(noun.gender)
        features = f"Gender={noun.gender}|Number={number}"

        def agreeing(stem: str, upos: str) -> Word:
            singular = stem + "ui"[side]
            return Word(singular + plural, singular if singular in self.leaks else f"{stem}u", f"{upos}|{features}")

        article = agreeing(self._random.choice(_ARTICLES), "DET")
        words = [article, Word(noun.lemma + plural, noun.lemma, f"NOUN|{features}")]
        if self._random.random() < 0.8:
            adjectives = self._adjectives[self._topic(noun)]
            if self._random.random() < (_PERSONS_PREFERENCE if noun.is_person else self._preference):
                adjectives = adjectives[side::2]
            words.append(agreeing(self._random.choice(adjectives), "ADJ"))
        return words, number

    def _topic(self, noun: Noun) -> int:
        return noun.topic if self._random.random() < _ON_TOPIC else self._random.randrange(_TOPICS)
