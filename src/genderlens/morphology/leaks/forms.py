"""What the annotated corpus shows of each form: its lemmas, whether it agrees, and whether it stands by nouns."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from genderlens.corpus.conllu import MISSING, Word, part_of_speech
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import is_noun
from genderlens.morphology.leaks.alternations import agreement
from genderlens.morphology.shards import Shard, add_counts, neighbours
from genderlens.storage import Array

_FEWEST_TOKENS = 5


def touches_noun(shard: Shard) -> Array:
    """Return (words,) whether each stands directly before or after a noun."""
    touches = np.zeros(len(shard.codes), bool)
    for _, others in neighbours(shard, of=np.array([is_noun(word.tag) for word in shard.analyses], bool)):
        touches[others] = True
    return touches


class Forms:
    def __init__(self, shards: Iterable[Shard]) -> None:
        self.words: Counter[Word] = Counter()
        touching: Counter[Word] = Counter()
        for shard in shards:
            add_counts(self.words, shard.analyses, shard.codes)
            add_counts(touching, shard.analyses, shard.codes[touches_noun(shard)])

        self.counts, self._touching = Counter[str](), Counter[str]()
        self.genders: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.lemmas: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """Where it is not tagged as a noun."""
        for word, count in self.words.items():
            form = as_token(word.form)
            self.counts[form] = self.counts.get(form, 0) + count
            self._touching[form] = self._touching.get(form, 0) + touching[word]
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
        return 1 - self.lemmas[form].total() / max(1, self.counts[form]) if form in self.lemmas else 1

    def is_mistaken_for_noun(self, form: str) -> bool:
        """Tell whether the form is mostly tagged as a noun, yet touches nouns more as modifiers do than as nouns do."""
        mostly_noun = self.counts[form] >= _FEWEST_TOKENS and self.noun_share(form) > 0.5
        return mostly_noun and self.touching_share(form) > self._midway
