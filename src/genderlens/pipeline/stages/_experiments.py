"""What the stages of both experiments store, and the window stage reads and stores again."""

from collections.abc import Mapping, Sequence
from operator import itemgetter

from genderlens.morphology.lexicon import Noun
from genderlens.storage import Format, Json

PREDICTIONS_FORMAT = Format("predictions", 1)


def accuracy_curve(splits: Sequence[Json]) -> list[dict[str, float]]:
    columns = ("split", "accuracy", "dev_accuracy", "majority", "window")
    return [{column: split[column] for column in columns if column in split} for split in splits]


def ranked_nouns(nouns: Sequence[Noun], scores: Mapping[int, float], *, top: int) -> Json:
    rows = [{"word": nouns[row].word, "gender": nouns[row].gender, "score": score} for row, score in scores.items()]
    ranked = sorted(rows, key=itemgetter("score"))
    return {"most_feminine": ranked[::-1][:top], "most_masculine": ranked[:top], "scores": ranked}
