"""Every noun of a corpus with its gender and its family, and the nouns whose labels a person should look at."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from genderlens.corpus.conllu import Word
from genderlens.morphology.gender import FEMININE, MASCULINE, NEUTER
from genderlens.morphology.labels import NO_NOUN, Labeller, Usage
from genderlens.morphology.nouns.agreement import Guess, count_cues, guess_labels
from genderlens.morphology.nouns.families import Families, name_families
from genderlens.morphology.settings import LexiconSettings
from genderlens.morphology.shards import Shard
from genderlens.morphology.spelling import NounConventions
from genderlens.storage import Format

GENDERS = (MASCULINE, FEMININE, NEUTER)

_FORMAT = Format("inventory", 1)
_FEWEST_TOKENS = 5
_FEWEST_KNOWN = 100
"""With fewer labelled nouns of either gender there is too little to learn from, and the tagger's votes decide."""


@dataclass(frozen=True)
class LabelledNoun:
    word: str
    gender: str
    """`m`, `f` or `n`."""
    source: str
    """Where the gender comes from: `override`, `treebank`, `agreement` or `tagger`."""
    count: int
    homograph: bool
    family: str
    """The most frequent of its variants, compounds and derivatives, or itself."""
    ending: str
    """Its derivational ending, if it has one."""


@dataclass(frozen=True)
class Doubt:
    """The corpus's agreement is unsure of this noun, or is sure that its label is wrong."""

    word: str
    count: int
    label: str | None
    """The gender in use. Without one, the noun is left out."""
    source: str
    agreement: str
    probability: float
    tagger: str | None


@dataclass(frozen=True)
class Inventory:
    nouns: dict[str, LabelledNoun]
    doubts: list[Doubt]
    """The most frequent come first."""
    agreed: dict[str, str | None] | None
    """What the corpus's agreement shows of each noun, or None if the treebanks are too small to learn that from."""
    relatives: dict[str, str]
    """Each noun, labelled or not, with the most frequent of its variants and compounds."""
    checks: dict[str, float]
    """How often the corpus's agreement is sure of a treebank's noun that it has not learned from, and then right."""

    def save(self, path: Path) -> None:
        listed = {"nouns": list(map(vars, self.nouns.values())), "doubts": list(map(vars, self.doubts))}
        _FORMAT.write(path, vars(self) | listed)

    @classmethod
    def load(cls, path: Path) -> Self:
        content = _FORMAT.read(path)
        nouns = {noun["word"]: LabelledNoun(**noun) for noun in content["nouns"]}
        doubts = [Doubt(**doubt) for doubt in content["doubts"]]
        return cls(nouns, doubts, content["agreed"], content["relatives"], content["checks"])


def take_inventory(
    shards: Callable[[], Iterable[Shard]],
    corpus: Mapping[Word, int],
    settings: LexiconSettings,
    *,
    treebank: Mapping[Word, int],
    overrides: Mapping[str, str],
    conventions: NounConventions,
) -> Inventory:
    """Label the nouns that `corpus` counts by `overrides`, else by `treebank`, else by the agreement in `shards`."""
    tagged = Usage(corpus)
    labeller = Labeller(tagged, Usage(treebank), overrides, conventions, unanimity=settings.unanimity)
    counts = {word: count for word, count in sorted(tagged.as_noun.items()) if count >= _FEWEST_TOKENS}
    known = {word: label for word in counts if (label := labeller.in_treebank(word))}
    guesses, sizes = {}, Counter(known.values())
    if min(sizes[MASCULINE], sizes[FEMININE]) >= _FEWEST_KNOWN:
        guesses = guess_labels(count_cues(shards(), list(counts)), list(counts), known)
        sure = {word: label if chance >= settings.confidence else None for word, (label, chance) in guesses.items()}
        labeller = replace(labeller, agreed=sure)

    families = Families(corpus, counts, conventions.skeleton)
    close, (endings, derived) = families.compounds() | families.variants(), families.derivations()
    heads, nouns, doubts = name_families(counts, derived | close), {}, []
    for word, count in counts.items():
        gender, source = labeller.for_evaluation(word)
        if gender in GENDERS and not labeller.lacks_singular(word):
            homograph = tagged.share_of_other_words(word) >= settings.homograph_share
            nouns[word] = LabelledNoun(word, gender, source, count, homograph, heads[word], endings.get(word, ""))
        if (guess := guesses.get(word)) and _is_doubtful(gender, guess, settings.confidence):
            label, probability = gender if word in nouns else None, round(guess.probability, 3)
            doubts.append(Doubt(word, count, label, source, guess.label, probability, tagged.gender(word)))
    doubts.sort(key=lambda doubt: -doubt.count)
    agreed = None if labeller.agreed is None else dict(labeller.agreed)
    return Inventory(nouns, doubts, agreed, name_families(counts, close), _checks(known, labeller))


def _is_doubtful(gender: str | None, guess: Guess, confidence: float) -> bool:
    contradicts = gender in GENDERS and guess.label != gender and guess.probability >= confidence
    return guess.label != NO_NOUN and (gender is None or contradicts)


def _checks(known: Mapping[str, str], labeller: Labeller) -> dict[str, float]:
    gold = {word: gender for word, gender in known.items() if gender in GENDERS}
    sure = {word: label for word in gold if (label := (labeller.agreed or {}).get(word)) in GENDERS}
    checks: dict[str, float] = {"treebank_nouns": len(gold)}
    if sure:
        checks["agreement_accuracy"] = sum(label == gold[word] for word, label in sure.items()) / len(sure)
        checks["agreement_coverage"] = len(sure) / len(gold)
    return checks
