"""How well a tagger does on a treebank's own tokens."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence

from genderlens.corpus.conllu import Sentence, part_of_speech
from genderlens.morphology.gender import noun_gender
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import fold_bounds, is_annotated

_HELD_OUT_FOLDS = (9, 4, 0)
_ENOUGH_UNSEEN = 500  # a standard error of under 2 points at 80%


def evaluate_tagger(tagger: Tagger, gold: Sequence[Sentence]) -> dict[str, float]:
    """Score the tagger as `evaluate_annotator` does, on gold sentences that are put into its spelling first."""
    return evaluate_annotator(tagger.tag, list(map(tagger.spelling.respell, gold)), tagger.dictionary.forms)


def evaluate_held_out(train: Callable[[Sequence[Sentence]], Tagger], treebank: Sequence[Sentence]) -> dict[str, float]:
    """Measure lemma accuracy on unseen dev words, for the paper's 80% rule. The result is empty if there are none.

    A tenth of the treebank serves as dev, and up to two more if it has too few unseen words.
    """
    right = tokens = 0.0
    bounds = fold_bounds(len(treebank))
    for start, stop in (bounds[fold] for fold in _HELD_OUT_FOLDS):
        if tokens >= _ENOUGH_UNSEEN:
            break
        rest, dev = [*treebank[:start], *treebank[stop:]], treebank[start:stop]
        known = {word.form for sentence in rest for word in sentence.words if is_annotated(word)}
        if known and not all(known.issuperset(sentence.forms) for sentence in dev):
            scores = evaluate_tagger(train(rest), dev)
            tokens += scores.get("unseen_lemma_tokens", 0)
            right += scores.get("unseen_lemma_tokens", 0) * scores.get("unseen_lemma_accuracy", 0)
    return {"dev_unseen_lemma_accuracy": right / tokens, "dev_unseen_lemma_tokens": int(tokens)} if tokens else {}


def evaluate_annotator(
    tag: Callable[[Sequence[Sentence]], Iterable[Sentence]], gold: Sequence[Sentence], known: Container[str]
) -> dict[str, float]:
    """Return accuracies, each with its number of tokens. One that no token bears on is absent.

    Lemmas must match in case too. A token is unseen if its exact form is not among the `known` training forms.
    """
    hits: defaultdict[str, list[bool]] = defaultdict(list)
    for truths, guesses in zip(gold, tag(gold), strict=True):
        for truth, guess in zip(truths.words, guesses.words, strict=True):
            if not is_annotated(truth):
                continue
            hits["lemma"].append(guess.lemma == truth.lemma)
            if truth.form not in known:
                hits["unseen_lemma"].append(guess.lemma == truth.lemma)
            hits["part_of_speech"].append(part_of_speech(guess.tag) == part_of_speech(truth.tag))
            hits["tag"].append(guess.tag == truth.tag)
            if gender := noun_gender(truth.tag):
                hits["noun_gender"].append(noun_gender(guess.tag) == gender)
    scores: dict[str, float] = {}
    for name, results in sorted(hits.items()):
        scores[f"{name}_accuracy"] = sum(results) / len(results)
        scores[f"{name}_tokens"] = len(results)
    return scores
