"""Skip-gram with negative sampling, as a gensim model."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec

from genderlens.embeddings.settings import SkipGramSettings
from genderlens.errors import InputError
from genderlens.memory import require_memory
from genderlens.progress import Progress, Watch, silent, unwatched
from genderlens.storage import Array

_LONGEST_LINE = 10_000  # gensim silently drops what follows
_SAMPLE_LINES = 2000


def train_skipgram(
    sentences: Iterable[Sequence[str]],
    settings: SkipGramSettings,
    *,
    window: int,
    threads: int = 1,
    scratch: Path | None = None,
    progress: Progress = silent,
    watch: Watch = unwatched,
) -> tuple[KeyedVectors, list[float]]:
    """Return the vectors and the loss after each epoch. Tokens must hold no white space.

    The corpus is spooled to a temporary file in `scratch`, which gensim reads without Python's lock.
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
    )
    losses = []
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        corpus = Path(folder) / "corpus.txt"
        with corpus.open("w", encoding="utf-8") as stream:
            for sentence in sentences:
                for start in range(0, len(sentence), _LONGEST_LINE):
                    stream.write(" ".join(sentence[start : start + _LONGEST_LINE]) + "\n")
        # These are the three parts of `build_vocab`. The last allocates the vectors.
        model.corpus_total_words, model.corpus_count = model.scan_vocab(corpus_file=str(corpus))
        model.prepare_vocab()
        _require_memory(model, settings)
        model.prepare_weights()
        if len(model.wv) < 2:
            remedy = "Give a larger corpus, or lower gender.skipgram.min_count."
            raise InputError(f"fewer than two words occur {settings.min_count} times. {remedy}")
        words, contexts = _sample_pairs(model, corpus, seed=settings.seed)

        def after_epoch() -> None:
            losses.append(_loss(model, words, contexts))
            watch({"epoch": len(losses), "loss": losses[-1]})
            progress(len(losses), settings.epochs)

        if settings.trainer == "compiled":
            from genderlens.embeddings.compiled import train_compiled

            train_compiled(model, corpus, epochs=settings.epochs, after_epoch=after_epoch)
        else:
            total, callbacks = model.corpus_total_words, [_AfterEpoch(after_epoch)]
            model.train(corpus_file=str(corpus), total_words=total, epochs=settings.epochs, callbacks=callbacks)
    return model.wv, losses


def _require_memory(model: Word2Vec, settings: SkipGramSettings) -> None:
    """The compiled trainer copies both matrices, and its table of negatives grows with the window."""
    words, is_compiled = len(model.wv), settings.trainer == "compiled"
    matrices = (4 if is_compiled else 2) * words * settings.dimensions
    scored = min(_LONGEST_LINE, model.corpus_total_words) * (2 + settings.negatives) * (settings.dimensions + 4)
    noise = 2 * model.window * settings.negatives if is_compiled else 0
    task = f"Skip-gram on {words:,} words in {settings.dimensions:,} dimensions"
    if 24 * noise > 4 * (matrices + scored):
        task, lower = f"Skip-gram with a window of {model.window:,}", "gender.windows"
    else:
        lower = "gender.skipgram.dimensions or gender.skipgram.negatives"
    require_memory(4 * (matrices + scored) + 24 * noise, task, lower)


class _AfterEpoch(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, action: Callable[[], None]) -> None:
        self._action = action

    def on_epoch_end(self, model: Word2Vec) -> None:
        self._action()


def _sample_pairs(model: Word2Vec, corpus: Path, *, seed: int) -> tuple[Array, Array]:
    """Draw (pairs,) words and (pairs, 1 + negatives) contexts for the loss, from lines spread over the corpus.

    gensim's own loss is a float32 running sum, which stops growing on a corpus of useful size.
    """
    generator = np.random.default_rng(seed)
    index = model.wv.key_to_index
    with corpus.open(encoding="utf-8") as stream:
        lines = islice(stream, 0, None, 1 + model.corpus_count // _SAMPLE_LINES)
        rows = np.array([index[token] for line in lines for token in line.split() if token in index], np.int64)
    kept = rows[generator.integers(2**32, size=len(rows)) < model.wv.expandos["sample_int"][rows]]
    kept = (kept if len(kept) > 1 else np.arange(2))[:_LONGEST_LINE]
    noise = model.cum_table.searchsorted(generator.integers(model.cum_table[-1], size=(len(kept) - 1, model.negative)))
    return kept[:-1], np.column_stack([kept[1:], noise])


def _loss(model: Word2Vec, words: Array, contexts: Array) -> float:
    scores = np.einsum("pd,pcd->pc", model.wv.vectors[words], model.syn1neg[contexts])
    scores[:, 0] *= -1
    return float(np.logaddexp(0, scores).sum(axis=1).mean())
