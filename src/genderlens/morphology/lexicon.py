"""The nouns that the probe is trained on and the nouns that it is scored on (Kann 2019, §4.3)."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from genderlens.corpus.conllu import Word
from genderlens.morphology.conditions import as_token, count_by, count_forms
from genderlens.morphology.gender import FEMININE, MASCULINE, NEUTER, is_noun
from genderlens.morphology.labels import NO_NOUN, Labeller, Usage
from genderlens.morphology.settings import CONDITIONS, LEMMATISED_CONTEXTS, LEMMATISED_NOUNS, LexiconSettings
from genderlens.morphology.spelling import NounConventions
from genderlens.storage import Format

_FORMAT = Format("lexicon", 1)
_NO_CONVENTIONS = NounConventions()


@dataclass(frozen=True)
class Noun:
    word: str
    gender: str
    """`m` or `f`."""
    source: str
    """Where the gender comes from: `override`, `treebank`, `agreement` or `tagger`."""
    count: int
    homograph: bool
    """Whether its spelling is often another word, so that its vector mixes the two."""
    concepts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Lexicon:
    training: list[Noun]
    evaluation: list[Noun]
    left_out: dict[str, str]
    """The word list's other entries, each with the reason."""
    neuters: list[str] = field(default_factory=list)
    """Those of them that are neuter."""

    def save(self, path: Path) -> None:
        _FORMAT.write(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        content = _FORMAT.read(path)
        training, evaluation = ([Noun(**noun) for noun in content[part]] for part in ("training", "evaluation"))
        return cls(training, evaluation, content["left_out"], content.get("neuters", []))


def build_lexicon(
    corpus: Mapping[Word, int],
    settings: LexiconSettings,
    *,
    wordlist: Mapping[str, list[str]],
    treebank: Mapping[Word, int],
    overrides: Mapping[str, str],
    min_count: int,
    conventions: NounConventions = _NO_CONVENTIONS,
    agreed: Mapping[str, str | None] | None = None,
    relatives: Mapping[str, str] | None = None,
) -> Lexicon:
    """Build both sets from the counts of the tagged `corpus`.

    Only nouns seen `min_count` times in all four conditions are kept, so that each condition is scored on
    the same ones. No entry of `wordlist` is a training noun in any spelling, even one that cannot be evaluated, and
    nor are its variants and compounds. `agreed` and `relatives` are those of the corpus's inventory.
    """
    tagged = Usage(corpus)
    labeller = Labeller(tagged, Usage(treebank), overrides, conventions, unanimity=settings.unanimity, agreed=agreed)
    embedded = _embedded_everywhere(corpus, min_count)

    def noun(word: str, gender: str, source: str) -> Noun:
        homograph = tagged.share_of_other_words(word) >= settings.homograph_share
        return Noun(word, gender, source, tagged.as_noun[word], homograph, wordlist.get(word, []))

    evaluation, left_out, neuters = [], {}, []
    for word in sorted(wordlist):
        gender, source = labeller.for_evaluation(word)
        if "_" in word:
            left_out[word] = "phrase"
        elif labeller.lacks_singular(word):
            left_out[word] = "plural only"
        elif gender == NEUTER:
            left_out[word] = "neuter or excluded"
            neuters.append(word)
        elif word not in embedded:
            left_out[word] = "too rare"
        elif gender in (None, NO_NOUN):
            left_out[word] = "gender uncertain"
        elif gender is None or gender not in (MASCULINE, FEMININE):
            left_out[word] = "neuter or excluded"
        else:
            evaluation.append(noun(word, gender, source))

    training = []
    heads = relatives or {}
    listed = {key for word in wordlist for key in (conventions.skeleton(word), heads.get(word, word))}
    for word, count in sorted(tagged.as_noun.items()):
        is_listed = conventions.skeleton(word) in listed or heads.get(word) in listed
        if count > settings.more_than and word in embedded and not is_listed:
            gender, source = labeller.for_training(word)
            if gender is not None and gender in (MASCULINE, FEMININE) and not labeller.lacks_singular(word):
                training.append(noun(word, gender, source))
    return Lexicon(training, evaluation, left_out, neuters)


def _embedded_everywhere(corpus: Mapping[Word, int], min_count: int) -> set[str]:
    """A condition's counts are those of its nouns and those of its other words, each as lemmas or as forms."""
    nouns, others = ({word: n for word, n in corpus.items() if is_noun(word.tag) == kind} for kind in (True, False))
    by_noun, by_other = (
        {True: count_by(words, lambda word: as_token(word.lemma)), False: count_forms(words)}
        for words in (nouns, others)
    )
    counts = (by_noun[each in LEMMATISED_NOUNS] + by_other[each in LEMMATISED_CONTEXTS] for each in CONDITIONS)
    return set.intersection(*({token for token, count in each.items() if count >= min_count} for each in counts))
