"""How well a tagger does on a treebank's own tokens."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Sequence

from genderlens.corpus.conllu import Sentence, part_of_speech
from genderlens.morphology.gender import noun_gender
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import is_annotated


def evaluate_tagger(tagger: Tagger, gold: Sequence[Sentence]) -> dict[str, float]:
    return evaluate_annotator(tagger.tag, gold, tagger.dictionary._by_form)


def evaluate_annotator(
    tag: Callable[[Sequence[Sentence]], Iterable[Sentence]], gold: Sequence[Sentence], known: Container[str]
) -> dict[str, float]:
    """Accuracies, each with its number of tokens. One that no token bears on is absent.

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
