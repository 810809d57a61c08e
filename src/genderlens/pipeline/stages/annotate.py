"""Annotates the corpus once, into shards."""

from collections import Counter
from collections.abc import Iterator

from genderlens.corpus.conllu import Sentence
from genderlens.morphology.shards import write_shards
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tokeniser import MAX_SENTENCE_TOKENS
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    tagger = Tagger.load(context.input("tagger"))
    text = context.input("text")
    size = text.stat().st_size
    totals: Counter[str] = Counter()

    def paragraphs() -> Iterator[str]:
        with text.open("rb") as stream:
            for line in stream:
                context.progress(stream.tell(), size)
                yield line.decode()

    def sentences() -> Iterator[Sentence]:
        for sentence in tagger.annotate(paragraphs()):
            totals["sentences"] += 1
            totals["tokens"] += len(sentence.words)
            totals["contractions_split"] += len(sentence.contractions)
            totals["sentences_cut"] += len(sentence.words) >= MAX_SENTENCE_TOKENS
            yield sentence

    write_shards(context.output / "shards", sentences())
    return Outcome(totals)
