"""What the annotated corpus shows of each form: its lemmas, whether it agrees, and whether it stands by nouns."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from genderlens.corpus.conllu import MISSING, Word, part_of_speech
from genderlens.morphology.conditions import as_token, count_forms
from genderlens.morphology.gender import is_noun
from genderlens.morphology.leaks.alternations import agreement
from genderlens.morphology.shards import Shard, neighbours
from genderlens.storage import Array

_FEWEST_TOKENS = 5


def touches_noun(shard: Shard) -> Array:
    """Return (words,) whether each stands directly before or after a noun."""
    nouns = np.array([is_noun(word.tag) for word in shard.analyses])[shard.codes]
    touches = np.zeros(len(nouns), bool)
    for places, others in neighbours(shard):
        touches[places] |= nouns[others]
    return touches


class Forms:
    def __init__(self, shards: Iterable[Shard]) -> None:
        self.words: Counter[Word] = Counter()
        touching: Counter[Word] = Counter()
        for shard in shards:
            for total, codes in ((self.words, shard.codes), (touching, shard.codes[touches_noun(shard)])):
                total.update(dict(zip(shard.analyses, np.bincount(codes).tolist(), strict=False)))

        self.counts, self._touching = count_forms(self.words), count_forms(touching)
        self.genders: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """Where it is not tagged as a noun."""
        for word, count in self.words.items():
            form = as_token(word.form)
            if not is_noun(word.tag):
                self.lemmas[form][form if word.lemma == MISSING else as_token(word.lemma)] += count
            if gender := agreement(word.tag):
                self.genders[form][gender] += count

        def share(*classes: str) -> float:
            words = [word for word in self.words if part_of_speech(word.tag) in classes]
            return sum(map(touching.__getitem__, words)) / max(1, sum(map(self.words.__getitem__, words)))

        self._midway = (share("NOUN") + share("ADJ", "DET")) / 2

    def touching_share(self, form: str) -> float:
        """Return the share of the form's tokens that stand directly beside a noun."""
        return self._touching[form] / max(1, self.counts[form])

    def agreeing_share(self, form: str) -> float:
        """Return the share of the form's tokens that are tagged as taking their gender from another word."""
        return self.genders[form].total() / self.counts[form] if form in self.genders else 0

    def noun_share(self, form: str) -> float:
        """Return the share of the form's tokens that are tagged as nouns. It is 1 for an unseen form."""
        return 1 - self.lemmas.get(form, Counter()).total() / max(1, self.counts[form])

    def is_mistaken_for_noun(self, form: str) -> bool:
        """Tell whether the form is mostly tagged as a noun, yet touches nouns more as modifiers do than as nouns do."""
        mostly_noun = self.counts[form] >= _FEWEST_TOKENS and self.noun_share(form) > 0.5
        return mostly_noun and self.touching_share(form) > self._midway
