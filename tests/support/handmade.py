"""Dynamic models and dated tables that are built by hand, so that the right answers are known."""

import random

import numpy as np

from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair

PAIRS = [Pair("he", "she"), Pair("man", "woman"), Pair("father", "mother")]


def model_of(vectors, years, *, counts=None):
    """From each word's (periods, dimensions) or constant vectors. A word occurs 1,000 times a period by default."""
    shape = (len(years), np.shape(next(iter(vectors.values())))[-1])
    means = np.stack([np.broadcast_to(each, shape) for each in vectors.values()], axis=1).astype(np.float32)
    frequencies = np.column_stack([np.broadcast_to((counts or {}).get(word, 1000), len(years)) for word in vectors])
    return DynamicModel(list(vectors), years, frequencies, means, means, np.full_like(means, 30), 0 * means[1:] - 10)


def gendered(dimensions=3):
    """The pairs' vectors, which differ in the first coordinate alone."""
    first, second = np.eye(dimensions)[:2]
    return {
        word: side * first + place * second
        for place, pair in enumerate(PAIRS)
        for side, word in zip((-1, 1), pair, strict=True)
    }


def dated_table(dates, *, shift_at, texts=40, pairs=PAIRS):
    """CSV in which `clerk` moves from the male words' company to the female ones' at the date of this index."""
    generator = random.Random(0)
    male, female = zip(*pairs, strict=True)
    rows = ["year,text"]
    for place, date in enumerate(dates):
        topics = [[*male, "engineer", "steel", "bridge"], [*female, "nurse", "ward", "linen"]]
        topics[place >= shift_at].append("clerk")
        topics.append(["rain", "cloud", "wind", "storm", "snow", "frost"])
        rows += [f"{date},{' '.join(generator.choices(topics[text % 3], k=10))}" for text in range(texts)]
    return "\n".join(rows) + "\n"
