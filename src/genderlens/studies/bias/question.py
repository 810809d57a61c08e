"""What an analysis of bias is asked, and what it is given to answer with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from genderlens.diachronic.pairs import Pair, PairTable
from genderlens.diachronic.settings import ChangeSettings, GroupSettings, NullSettings, TrajectorySettings
from genderlens.diachronic.terms import Term, single_words
from genderlens.diachronic.wordlists import WordLists
from genderlens.errors import InputError
from genderlens.phrases import in_words

if TYPE_CHECKING:
    from genderlens.diachronic.counts.matrices import Counts
    from genderlens.diachronic.index.metadata import Metadata
    from genderlens.diachronic.index.store import CorpusIndex
    from genderlens.diachronic.model import DynamicModel


class Question(NamedTuple):
    """A question names the pairs that define the direction, and all that is to be followed along it."""

    pairs: PairTable
    terms: Sequence[Term]
    categories: Mapping[str, Sequence[Term]]
    lists: WordLists

    @property
    def all_terms(self) -> list[Term]:
        """Return the terms that are followed, and then those of the categories."""
        return [*self.terms, *chain(*self.categories.values())]

    def vocabulary(self, *, has_text: bool = True) -> set[str]:
        """Return the words that the vocabulary has to keep. Without running text, no other word can be tested."""
        words = {*single_words(self.terms), *chain(*self.pairs.pairs), *self.lists.words}
        phrases = () if has_text else (phrase for term in self.all_terms for phrase in term.phrases)
        return words | {phrase[0] for phrase in phrases if len(phrase) == 1}

    def respelt(self, index: "CorpusIndex | None") -> "Question":
        """Return the question with its pairs in the spelling of a lemmatised corpus."""
        from genderlens.diachronic.index.search import respelt

        if not index:
            return self
        pairs = [Pair(respelt(index, male), respelt(index, female)) for male, female in self.pairs.pairs]
        return self._replace(pairs=self.pairs._replace(pairs=list(dict.fromkeys(pairs))))


@dataclass(frozen=True)
class Text:
    """This is the running text that was counted, with a window of this width."""

    index: "CorpusIndex"
    metadata: "Metadata"
    window: int


class Fitted(NamedTuple):
    """A model that was given ready has no `counts`, and n-grams have no `text`."""

    model: "DynamicModel"
    counts: "Counts | None" = None
    text: Text | None = None


class Measuring(NamedTuple):
    """These are the groups of settings that apply once the model is fitted."""

    trajectories: TrajectorySettings
    change: ChangeSettings
    nulls: NullSettings
    groups: GroupSettings

    def needing_text(self) -> str:
        """Name the options among these that only a corpus of documents can meet, if there are any."""
        asked = {
            "--unit (bias.change.unit)": self.change.unit,
            "--by (bias.groups.by)": self.groups.by,
            "--where (bias.groups.where)": self.groups.where,
            "--discover (bias.groups.discover)": self.groups.discover,
        }
        return in_words([option for option, value in asked.items() if value])

    def check_for_ngrams(self, corpus: str) -> None:
        """Refuse the options that a `corpus` of n-grams cannot meet."""
        if options := self.needing_text():
            raise InputError(f"these are n-grams, which have no documents. Leave out {options}.", file=corpus)
