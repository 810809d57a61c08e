"""Skip-gram by gensim, which is the reference for the compiled trainer."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from gensim.models import Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from genderlens.embeddings.coded import CodedCorpus
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.progress import Progress, Watch
from genderlens.storage import Array


def train_with_gensim(
    corpus: CodedCorpus,
    settings: SkipGramSettings,
    loss: Callable[[Array, Array], float],
    *,
    window: int,
    threads: int,
    progress: Progress,
    watch: Watch,
) -> tuple[Array, Array, list[float]]:
    """Return the words' and the contexts' vectors, and their `loss` after each epoch.

    The corpus is written as text beside its codes, because gensim reads such a file without Python's lock.
    """
    model = Word2Vec(
        sg=1,
        vector_size=settings.dimensions,
        window=window,
        negative=settings.negatives,
        min_count=settings.min_count,
        sample=settings.subsample,
        seed=settings.seed,
        workers=threads if settings.is_threaded else 1,
        sorted_vocab=0,
    )
    model.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    losses = []

    def after_epoch() -> None:
        losses.append(loss(model.wv.vectors, model.syn1neg))
        watch({"epoch": len(losses), "loss": losses[-1]})
        progress(len(losses), settings.epochs)

    callbacks = [_AfterEpoch(after_epoch)]
    with tempfile.TemporaryDirectory(dir=corpus.path.parent) as folder:
        total = corpus.write_text(text := Path(folder) / "corpus.txt")
        progress(0, settings.epochs)
        model.train(corpus_file=str(text), total_words=total, epochs=settings.epochs, callbacks=callbacks)
    return model.wv.vectors, model.syn1neg, losses


class _AfterEpoch(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._action()
