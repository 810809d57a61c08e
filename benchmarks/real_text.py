"""What the benchmarks on a real dated corpus share: its fit, and copies of its text in which something is planted."""

import copy
from argparse import ArgumentParser
from dataclasses import dataclass, replace

import numpy as np

from genderlens.config.params_file import parse_assignments
from genderlens.diachronic.change.scores import score_vocabulary
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.index.search import find_terms
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.terms import parse_term
from genderlens.studies.bias.direct.own_corpus import trace_bias
from genderlens.studies.bias.direct.request import Request
from genderlens.studies.bias.question import Text
from genderlens.studies.registry import current_workspace


def parser_for(description, checks):
    parser = ArgumentParser(description=description)
    parser.add_argument("corpus")
    parser.add_argument("--unit")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    parser.add_argument("--only", nargs="+", choices=checks, default=checks)
    parser.add_argument("--rounds", type=int, default=40)
    return parser


@dataclass(frozen=True)
class Corpus:
    counts: Counts
    text: Text
    scores: np.ndarray
    pairs: list
    units: np.ndarray

    @classmethod
    def fitted(cls, arguments, words=()):
        """Fit the corpus as `genderlens bias` does, or take the fit from its cache."""
        request = Request(
            arguments.corpus, words, changes=parse_assignments(arguments.set) | {"bias.groups.discover": not words}
        )
        with trace_bias(current_workspace(), request) as traced:
            model, counts, text = traced.fitted
        axis = Axis(space := Space(model), traced.embeddings.pairs, traced.embeddings.settings)
        return cls(counts, text, score_vocabulary(space, axis, counts), axis.pairs, text.metadata.units(arguments.unit))

    @property
    def index(self):
        return self.text.index

    def words(self, count, first=0, last=None):
        """Return words that are spread evenly over these ranks of frequency, but none of the pairs."""
        paired = {word for pair in self.pairs for word in pair}
        words = [word for word in self.counts.words[first:last] if word not in paired]
        return words[:: max(1, len(words) // count)][:count]

    def with_index(self, **arrays):
        index = copy.copy(self.index)
        vars(index).update(arrays, positions={})  # the searches must not find the words where they stood before
        return replace(self, text=replace(self.text, index=index))

    def uses(self, words):
        return np.concatenate(list(find_terms(self.index, list(map(parse_term, words)))))

    def overwritten(self, words, chances, generator, *, offset=-1, word=None):
        """Put a word before each use of `words`, with its document's chance. By default it is a common female one."""
        uses, tokens = self.uses(words), self.index.tokens.copy()
        chosen = uses[generator.random(len(uses)) < chances[self.index.documents_of(uses)]]
        places = sorted(self.counts.words.index(pair.female) for pair in self.pairs)
        word = word or self.counts.words[max(places[:3], key=self.scores.__getitem__)]
        tokens[chosen + offset] = self.index.codes[0][word][0]
        return self.with_index(tokens=tokens)

    def of_documents(self, documents):
        """Return a corpus of these documents, each of which is a unit. Its sentences cannot be read."""
        starts = self.index.document_starts
        tokens = np.concatenate([self.index.tokens[starts[at] : starts[at + 1]] for at in documents])
        dates = {name: getattr(self.index, name)[documents] for name in ("years", "months")}
        new_starts = np.r_[0, np.diff(starts)[documents].cumsum()]
        return replace(
            self.with_index(tokens=tokens, document_starts=new_starts, **dates), units=np.arange(len(documents))
        )


def share(rounds):
    """Return the mean of some rounds' shares, with its standard error."""
    means = [np.mean(own) for own in rounds]
    return f"{np.mean(means):.1%} ± {np.std(means, ddof=1) / np.sqrt(len(means)):.1%}"
