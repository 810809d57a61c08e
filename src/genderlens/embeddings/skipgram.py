"""Skip-gram with negative sampling, by the compiled trainer or by gensim."""

import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from genderlens.embeddings.coded import END, CodedCorpus, code_sentences, write_corpus
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.memory import require_memory
from genderlens.morphology.conditions import CodedText
from genderlens.progress import Progress, Watch, silent, unwatched
from genderlens.storage import Array

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_LOSS_PAIRS = 10_000
_PASSAGE_TOKENS, _PASSAGE_PAIRS = 256, 20


class Embedding(NamedTuple):
    words: list[str]
    counts: Array
    vectors: Array
    contexts: Array
    """Like `vectors`, this is (words, dimensions)."""
    losses: list[float]
    """The loss after each epoch."""


def train_skipgram(
    sentences: Iterable[Sequence[str]],
    settings: SkipGramSettings,
    *,
    window: int,
    threads: int = 1,
    scratch: Path | None = None,
    progress: Progress = silent,
    watch: Watch = unwatched,
) -> tuple["KeyedVectors", list[float]]:
    """Return the vectors and the loss after each epoch. Tokens must hold no white space."""
    from gensim.models import KeyedVectors

    texts = code_sentences(sentences)
    found = embed_texts(
        texts, settings, window=window, threads=threads, scratch=scratch, progress=progress, watch=watch
    )
    vectors = KeyedVectors(settings.dimensions)
    vectors.index_to_key, vectors.key_to_index = found.words, {word: row for row, word in enumerate(found.words)}
    vectors.vectors, vectors.expandos["count"] = np.ascontiguousarray(found.vectors), found.counts
    return vectors, found.losses


def embed_texts(
    texts: Iterable[CodedText],
    settings: SkipGramSettings,
    *,
    window: int,
    threads: int = 1,
    scratch: Path | None = None,
    checkpoints: Path | None = None,
    progress: Progress = silent,
    watch: Watch = unwatched,
) -> Embedding:
    """Train on texts that are read once, and whose codes then wait in a temporary file in `scratch`.

    The compiled trainer saves its state in the folder `checkpoints` every few minutes, and resumes from there.
    """
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        corpus = write_corpus(texts, settings, Path(folder) / "corpus.codes")
        if settings.trainer == "compiled":
            from genderlens.embeddings.compiled import train_resumably, trainer_bytes
            from genderlens.embeddings.strata import Strata

            strata = Strata(corpus, window=window, negatives=settings.negatives)
            _require_memory(corpus, settings, window, *trainer_bytes(strata, settings, threads=threads))
            train = partial(train_resumably, strata, checkpoints=checkpoints)
        else:
            from genderlens.embeddings.reference import train_with_gensim

            _require_memory(corpus, settings, window, 8 * len(corpus.words) * settings.dimensions, 0)
            train = partial(train_with_gensim, corpus, window=window)
        loss = partial(mean_loss, *sample_pairs(corpus, negatives=settings.negatives, seed=settings.seed))
        trained = train(settings, loss, threads=threads, progress=progress, watch=watch)
    return Embedding(corpus.words, corpus.counts, *trained)


def _require_memory(corpus: CodedCorpus, settings: SkipGramSettings, window: int, vectors: int, chunks: int) -> None:
    """Add what the loss takes to the bytes of the vectors, and of the chunks of pairs, which grow with the window."""
    vectors += 4 * min(_LOSS_PAIRS, corpus.length) * (2 + settings.negatives) * (settings.dimensions + 4)
    if chunks > vectors:
        task, lower = f"Skip-gram with a window of {window:,}", "gender.windows"
    else:
        task = f"Skip-gram on {len(corpus.words):,} words in {settings.dimensions:,} dimensions"
        lower = "gender.skipgram.dimensions or gender.skipgram.negatives"
    require_memory(vectors + chunks, task, lower)


def sample_pairs(
    corpus: CodedCorpus, *, negatives: int, seed: int, window: int = 1, size: int = _LOSS_PAIRS
) -> tuple[Array, Array]:
    """Draw at most `size` (pairs,) words and (pairs, 1 + negatives) contexts, from passages spread over the corpus.

    gensim's own loss is a float32 running sum, which stops growing on a corpus of useful size.
    """
    generator, kept = np.random.default_rng(seed), np.append(corpus.kept, [0, 1])
    starts = range(0, corpus.length, max(_PASSAGE_TOKENS, corpus.length * _PASSAGE_PAIRS // size))
    tokens = np.concatenate([corpus.read(start, start + _PASSAGE_TOKENS) for start in starts])
    tokens = tokens[generator.random(len(tokens)) < kept[tokens]]
    sentence = np.where(tokens == END, -1 - np.arange(len(tokens)), np.cumsum(tokens == END))
    # A distance is as likely as the windows that reach it are many.
    distances = generator.integers([[1], [1]], [[window + 1], [window + 2]], (2, len(tokens))).min(axis=0)
    others = np.minimum(np.arange(len(tokens)) + distances, len(tokens) - 1)
    places = generator.permutation(np.flatnonzero((sentence == sentence[others]) & (tokens != END)))[:size]
    words, contexts = (tokens[places], tokens[others[places]]) if len(places) else (np.array([0]), np.array([1]))
    noise = generator.choice(len(corpus.words), (len(words), negatives), p=corpus.noise)
    return words, np.column_stack([contexts, noise])


def mean_loss(words: Array, contexts: Array, word_vectors: Array, context_vectors: Array) -> float:
    """Return skip-gram's loss for each pair that `sample_pairs` drew, on average."""
    scores = np.einsum("pd,pcd->pc", word_vectors[words], context_vectors[contexts])
    scores[:, 0] *= -1
    return float(np.logaddexp(0, scores).sum(axis=1).mean())
