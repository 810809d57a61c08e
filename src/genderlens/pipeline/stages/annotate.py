"""Annotates the corpus once, into shards."""

import shutil
from collections.abc import Callable
from functools import partial

from genderlens.morphology.annotators.corpus import annotate_corpus
from genderlens.morphology.annotators.interface import Annotator
from genderlens.morphology.annotators.ready import ReadyAnnotator
from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator, uses_gpu
from genderlens.morphology.shards import shard_paths
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.model import Tagger
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    spelling = Spelling.model_validate(context.arguments["spelling"])
    processes, shard_bytes = context.threads, 1000 * context.params["gender.shard_kilobytes"]
    build: Callable[[], Annotator]
    if context.arguments["annotator"] == "conllu":
        build, shard_bytes = partial(ReadyAnnotator, spelling), 8 * shard_bytes  # as many words as in plain text
    elif context.arguments["annotator"] == "stanza":
        on_gpu = uses_gpu(context.params["gender.stanza"])  # decided once, for every process
        settings = context.params["gender.stanza"].model_copy(update={"device": "cuda" if on_gpu else "cpu"})
        build = partial(StanzaAnnotator, context.input("stanza"), context.arguments["stanza_code"], settings, spelling)
        processes, shard_bytes = 1 if on_gpu else processes, shard_bytes // 4  # less to lose to a kill
    else:
        build = partial(Tagger.load, context.input("tagger"))
    totals, dropped = annotate_corpus(
        context.input("text"),
        context.checkpoints,
        build,
        processes=processes,
        shard_bytes=shard_bytes,
        progress=context.progress,
        share=context.share,
    )
    (context.output / "shards").mkdir()
    for path in shard_paths(context.checkpoints):
        shutil.copyfile(path, context.output / "shards" / path.name)
    return Outcome(totals, dropped=dropped)
