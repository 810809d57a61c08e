"""What the stages of both experiments store, and the window stage reads and stores again."""

from collections.abc import Mapping, Sequence

from genderlens.morphology.lexicon import Noun
from genderlens.probing.statistics import rank_scores
from genderlens.storage import Format, Json

PREDICTIONS_FORMAT = Format("predictions", 1)


def accuracy_curve(splits: Sequence[Json]) -> list[dict[str, float]]:
    columns = ("split", "accuracy", "dev_accuracy", "majority", "window")
    return [{column: split[column] for column in columns if column in split} for split in splits]


def ranked_nouns(nouns: Sequence[Noun], scores: Mapping[int, float], *, top: int) -> Json:
    return rank_scores([(noun.word, noun.gender) for noun in nouns], scores, top=top)
