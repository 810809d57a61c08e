"""The released functions of `embeddings.compiled`, which `embeddings.skipgram.embed_texts` succeeds."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from genderlens.embeddings.coded import END, code_sentences, write_corpus
from genderlens.embeddings.compiled import Trainer
from genderlens.embeddings.descent import BLOCK, descend, new_scratch, row_layout
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.strata import Strata
from genderlens.simd import LANES, aligned_zeros
from genderlens.storage import Array


def train_compiled(model: Any, corpus: Path, *, epochs: int, after_epoch: Callable[[], None]) -> None:
    """Train a gensim model's vectors in place on a file with a sentence on each line."""
    sizes = {"dimensions": model.vector_size, "negatives": model.negative, "epochs": epochs}
    settings, known = SkipGramSettings(**sizes, min_count=1, seed=model.seed), model.wv.key_to_index
    with corpus.open(encoding="utf-8") as lines:
        sentences = ([token for token in line.split() if token in known] for line in lines)
        coded = write_corpus(code_sentences(sentences), settings, corpus.with_suffix(".ids"))
    rows = [known[word] for word in coded.words]
    coded = replace(coded, kept=model.wv.expandos["sample_int"][rows] / 2**32)
    strata = Strata(coded, window=model.window, negatives=model.negative)
    trainer = Trainer(strata, settings)
    trainer.words[:], trainer.contexts[:] = model.wv.vectors[rows], model.syn1neg[rows]
    for step in trainer.advance(rates=(model.alpha, model.min_alpha)):
        if step % strata.chunks == 0:
            model.wv.vectors[rows], model.syn1neg[rows] = trainer.words, trainer.contexts
            after_epoch()


def train_pairs(
    vectors: tuple[Array, Array],
    tokens: Array,
    windows: Array,
    noise: tuple[Array, Array, int],
    rates: Array,
    blocks: tuple[int, ...],
) -> None:
    """Step once for each pair of a token and a neighbour in its window. `tokens` starts and ends with END.

    `vectors` are the words' and the contexts', flat, with LANES numbers for each of `blocks`. `noise` is a table of
    words, where each token starts to read it, and how many negatives a pair has.
    """
    (table, starts, negatives), dimensions = noise, len(blocks) * LANES
    registers, width = row_layout(dimensions)
    rows = aligned_zeros(2, len(vectors[0]) // dimensions, width)
    rows[:, :, :dimensions] = np.reshape(vectors, (2, -1, dimensions))
    flat = rows[0].reshape(-1), rows[1].reshape(-1), width, registers
    scratch, ends = new_scratch(width, negatives), tokens == END
    sentence, table = np.where(ends, -1, np.cumsum(ends)), table.astype(np.int32)
    for centre in np.flatnonzero(~ends):
        near = np.arange(max(0, centre - windows[centre]), min(len(tokens), centre + windows[centre] + 1))
        words = tokens[near[(sentence[near] == sentence[centre]) & (near != centre)]]
        pairs = np.column_stack([words, np.full_like(words, tokens[centre])]).astype(np.int32)
        block = np.array([(0, len(pairs), 0, len(table), starts[centre], 1, 0, (1, 1, 1))], BLOCK)
        descend(flat, pairs, table, block, np.float32(rates[centre]), 1, np.zeros(2, np.intp), scratch)
    vectors[0][:], vectors[1][:] = rows[:, :, :dimensions].reshape(2, -1)
