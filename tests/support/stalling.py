"""An annotator for worker processes that stops for good at a marked sentence."""

import time
from dataclasses import dataclass

from genderlens.morphology.annotators.ready import ReadyAnnotator
from genderlens.morphology.spelling import Spelling


@dataclass
class Stalling:
    word: str

    def annotate_shard(self, text, dropped):
        if f"\t{self.word}\t" in text:
            time.sleep(600)
        return ReadyAnnotator(Spelling()).annotate_shard(text, dropped)
