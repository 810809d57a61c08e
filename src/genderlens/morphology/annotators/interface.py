"""What the study asks of an annotator."""

from collections import Counter
from typing import Protocol

from genderlens.morphology.shards import Shard


class Annotator(Protocol):
    def annotate_shard(self, text: str, dropped: Counter[str]) -> Shard:
        """Annotate a piece of an extracted corpus: paragraphs, one on each line, or whole CoNLL-U sentences.

        Words come in the language's spelling, each with a lemma and a tag. The result depends on `text` alone.
        What is left out or patched is counted in `dropped`, by reason.
        """
