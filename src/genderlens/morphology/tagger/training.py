"""Trains the tagger on a treebank."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from genderlens.corpus.conllu import MISSING, Sentence, Word
from genderlens.errors import InputError
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.spelling_training import learn_spelling
from genderlens.morphology.strings import keys_of, offsets_of, pack
from genderlens.morphology.tagger.candidates import Dictionary, lemmas_of
from genderlens.morphology.tagger.crf import Lattice, new_trellis, train_epoch
from genderlens.morphology.tagger.features import CONTEXT, Encoder, Features, stack_features
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.scoring import WEIGHTS
from genderlens.morphology.tagger.tagset import Tagset
from genderlens.morphology.tokeniser import Tokeniser
from genderlens.progress import Progress, silent
from genderlens.storage import Array

FOLDS = 10
_INITIAL_SQUARE = 0.1  # keeps AdaGrad's first step on a rare feature in proportion to its error


def train_tagger(
    sentences: Sequence[Sentence],
    settings: TaggerSettings,
    *,
    language: str,
    spelling: Spelling | None = None,
    progress: Progress = silent,
) -> tuple[Tagger, list[float]]:
    """Return the tagger, and the loss per word in each epoch. Without a `spelling`, it is learned too."""
    spelling = spelling or learn_spelling(sentences)
    sentences = list(map(spelling.respell, sentences))
    words = _count_words(sentences)
    if not words:
        raise InputError("the treebank has no word with a lemma and a part of speech. Give annotated CoNLL-U.")
    tagset = Tagset(word.tag for word in words)
    lattice = _training_lattice(sentences, words, tagset, spelling.casing.lower)
    trellis = new_trellis(lattice, tagset.arrays)
    weights = np.zeros(WEIGHTS, np.float32)
    squares = np.full(WEIGHTS, _INITIAL_SQUARE, np.float32)
    generator = np.random.default_rng(settings.seed)
    losses = []
    for epoch in range(1, settings.epochs + 1):
        order = generator.permutation(len(lattice.bounds) - 1)
        loss = train_epoch(weights, squares, lattice, tagset.arrays, trellis, order, settings.learning_rate)
        losses.append(loss / len(lattice.types))
        progress(epoch, settings.epochs)
    return Tagger(language, Tokeniser.learn(sentences, dotless_i=spelling.dotless_i), words, weights, spelling), losses


def is_annotated(word: Word) -> bool:
    """Tell whether the word has a tag and a lemma. The form `_` may have `_` for its lemma."""
    return word.tag != MISSING and (word.lemma != MISSING or word.form == MISSING)


def fold_bounds(sentences: int) -> list[tuple[int, int]]:
    """Return the bounds of tenths of consecutive sentences, so that a document's words mostly stay together."""
    return list(pairwise(fold * sentences // FOLDS for fold in range(FOLDS + 1)))


def _count_words(sentences: Sequence[Sentence]) -> Counter[Word]:
    return Counter(word for sentence in sentences for word in sentence.words if is_annotated(word))


def _training_lattice(
    sentences: Sequence[Sentence], words: Counter[Word], tagset: Tagset, lower: Callable[[str], str]
) -> Lattice:
    """Words that lack annotation are left out.

    Each tenth of the treebank gets its candidates from the other nine, so the model meets unseen words
    and wrong dictionary entries about as often as it will in use.
    """
    batches: list[Features] = []
    truths: list[Array] = []
    types: list[int] = []
    lengths: list[int] = []
    for start, stop in fold_bounds(len(sentences)):
        if not (own_words := _count_words(sentences[start:stop])):
            continue
        rows = {word: row for row, word in enumerate(own_words, sum(map(len, truths)))}
        features, gold = _encode(list(own_words), Dictionary(words - own_words, tagset, lower=lower))
        batches.append(features)
        truths.append(gold)
        for sentence in sentences[start:stop]:
            if annotated := [rows[word] for word in sentence.words if word in rows]:
                types += annotated
                lengths.append(len(annotated))
    gold = np.concatenate(truths)[types]
    return Lattice(stack_features(batches), np.array(types), gold, offsets_of(np.array(lengths)), CONTEXT)


def _encode(words: Sequence[Word], dictionary: Dictionary) -> tuple[Features, Array]:
    """Return the words' candidates, and the place of the true one among each word's.

    One that the dictionary misses is added, but must not show in the attributes that neighbours see.
    """
    forms = [word.form for word in words]
    proposed = dictionary.propose(forms)
    tags = np.array([dictionary.tagset.ids[word.tag] for word in words])
    truths = keys_of(pack([word.lemma for word in words]), tags)
    keys = keys_of(lemmas_of(proposed, np.arange(len(proposed.tags))), proposed.tags)
    right = np.flatnonzero(keys == truths[proposed.words])
    gold = np.full(len(words), -1)
    gold[proposed.words[right]] = right - proposed.offsets[proposed.words[right]]
    missed = {row: (words[row].lemma, words[row].tag) for row in np.flatnonzero(gold < 0).tolist()}
    encoder = Encoder(dictionary)
    features = encoder.encode(dictionary.propose(forms, missed))._replace(attributes=encoder.attributes(proposed))
    return features, np.where(gold < 0, proposed.seen, gold)
