"""The wordnet of the generated language, and the ratings of its adjectives."""

from collections.abc import Iterator

from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.semantics.wordnet import FIRST_OFFSETS, PERSON

_CLASSES = ("act", "artifact", "attribute", "body", "cognition", "event", "food", "location", "plant", "substance")
_MIDDLE, _TOPIC_TILT = 4, 0.5


def wordnet_rows(language: SyntheticLanguage) -> Iterator[tuple[str, str, str]]:
    """Yield a synset for each noun, in the class of its topic, and one for each adjective."""
    for number, noun in enumerate(language.nouns):
        yield f"{FIRST_OFFSETS[PERSON if noun.is_person else _CLASSES[noun.topic]] + number:08}-n", "lemma", noun.lemma
    for number, (lemma, _, _) in enumerate(language.adjectives(), 1):
        yield f"{number:08}-a", "lemma", lemma


def rating_rows(language: SyntheticLanguage) -> Iterator[tuple[str, str]]:
    """Yield a table in which an adjective is rated by the gender that can prefer it, and a little by its topic."""
    yield "word", "gender"
    for lemma, topic, side in language.adjectives():
        yield lemma, f"{_MIDDLE + (2 * side - 1) + _TOPIC_TILT * (2 * (topic % 2) - 1):g}"
