"""Annotation that exists already, in the corpus's CoNLL-U or from another annotator."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genderlens.corpus.conllu import MISSING, Word, parse_conllu, part_of_speech
from genderlens.morphology.annotators.corpus import Annotator
from genderlens.morphology.shards import Shard
from genderlens.morphology.spelling import Spelling

_OTHER = "X"


@dataclass(frozen=True)
class RespelledAnnotator:
    """Another annotator's words, in a further spelling."""

    annotator: Annotator
    spelling: Spelling

    @classmethod
    def build(cls, build: Callable[[], Annotator], spelling: Spelling) -> Self:
        """Build the other annotator in the process that uses it."""
        return cls(build(), spelling)

    def annotate_shard(self, text: str, dropped: Counter[str]) -> Shard:
        """Annotate the text, and respell the result."""
        return Shard.from_sentences(
            map(self.spelling.respell, self.annotator.annotate_shard(text, dropped).sentences())
        )


@dataclass(frozen=True)
class ReadyAnnotator:
    spelling: Spelling

    def annotate_shard(self, text: str, dropped: Counter[str]) -> Shard:
        """Read whole CoNLL-U sentences. A word without a lemma takes its form, and one without a tag becomes X."""
        shard = Shard.from_sentences(parse_conllu(text.split("\n"), "the CoNLL-U text", dropped))
        respell = self.spelling.word
        places: dict[Word, int] = {}
        moved = []
        for (form, lemma, tag), count in zip(shard.analyses, np.bincount(shard.codes).tolist(), strict=True):
            if lemma == MISSING and form != MISSING:
                dropped["missing lemmas, replaced by the form"] += count
                lemma = form
            if part_of_speech(tag) == MISSING:
                dropped["missing tags, replaced by X"] += count
                tag = _OTHER + tag.removeprefix(MISSING)
            moved.append(places.setdefault(Word(respell(form), respell(lemma), tag), len(places)))
        codes = np.array(moved, np.int64)[shard.codes]
        return replace(shard, analyses=list(places), codes=codes, written=list(map(respell, shard.written)))
