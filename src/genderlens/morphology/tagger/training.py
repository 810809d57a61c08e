"""Trains the tagger on a treebank."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from genderlens.corpus.conllu import MISSING, Sentence, Word
from genderlens.errors import InputError
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.tagger.candidates import Candidate, Dictionary, find_edit
from genderlens.morphology.tagger.crf import WEIGHTS, Lattice, build_lattice, train_epoch
from genderlens.morphology.tagger.features import Entry, encode_tagset, encode_word
from genderlens.morphology.tagger.model import Tagger, tag_inventory
from genderlens.morphology.tokeniser import Tokeniser
from genderlens.progress import Progress, silent
from genderlens.storage import Array

_FOLDS = 10
_INITIAL_SQUARE = 0.1  # keeps AdaGrad's first step on a rare feature in proportion to its error


def train_tagger(
    sentences: Sequence[Sentence], settings: TaggerSettings, *, language: str, progress: Progress = silent
) -> tuple[Tagger, list[float]]:
    """Return the tagger, and the loss per word in each epoch."""
    words = _count_words(sentences)
    if not words:
        raise InputError("the treebank has no word with a lemma and a part of speech. Give annotated CoNLL-U.")
    tag_ids = tag_inventory(words)
    tagset = encode_tagset(list(tag_ids))
    lattice, gold = _training_lattice(sentences, words, tag_ids)
    weights = np.zeros(WEIGHTS, np.float32)
    squares = np.full(WEIGHTS, _INITIAL_SQUARE, np.float32)
    generator = np.random.default_rng(settings.seed)
    losses = []
    for epoch in range(1, settings.epochs + 1):
        order = generator.permutation(len(lattice.bounds) - 1)
        losses.append(train_epoch(weights, squares, lattice, tagset, gold, order, settings.learning_rate) / len(gold))
        progress(epoch, settings.epochs)
    return Tagger(language, Tokeniser.learn(sentences), words, weights), losses


def is_annotated(word: Word) -> bool:
    return word.tag != MISSING and (word.lemma != MISSING or word.form == MISSING)


def _count_words(sentences: Sequence[Sentence]) -> Counter[Word]:
    return Counter(word for sentence in sentences for word in sentence.words if is_annotated(word))


def _training_lattice(
    sentences: Sequence[Sentence], words: Counter[Word], tag_ids: dict[str, int]
) -> tuple[Lattice, Array]:
    """The lattice, and the number of each token's true candidate. Words that lack annotation are left out.

    Each tenth of the treebank gets its candidates from the other nine, so the model meets unseen words
    and wrong dictionary entries about as often as it will in use.
    """
    entries: list[Entry] = []
    types: list[int] = []
    gold: list[int] = []
    lengths: list[int] = []
    for fold in range(_FOLDS):
        held_out = sentences[fold * len(sentences) // _FOLDS : (fold + 1) * len(sentences) // _FOLDS]
        own_words = _count_words(held_out)
        dictionary = Dictionary(words - own_words)
        places: dict[Word, tuple[int, int]] = {}
        for word in own_words:
            candidates = dictionary.candidates(word.form)
            analyses = [(candidate.lemma, candidate.tag) for candidate in candidates]
            missed = (word.lemma, word.tag) not in analyses
            if missed:
                candidates.append(Candidate(word.lemma, word.tag, find_edit(word.form, word.lemma).name, "given"))
            places[word] = len(entries), len(analyses) if missed else analyses.index((word.lemma, word.tag))
            entries.append(encode_word(word.form, candidates, dictionary, tag_ids, given=missed))
        for sentence in held_out:
            if annotated := [places[word] for word in sentence.words if word in places]:
                types.extend(row for row, _ in annotated)
                gold.extend(choice for _, choice in annotated)
                lengths.append(len(annotated))
    return build_lattice(entries, types, lengths), np.array(gold)
