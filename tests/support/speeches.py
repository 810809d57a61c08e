"""Speeches of numbered speakers, in which the chance that `clerk` stands among female words is known."""

import numpy as np
import pandas as pd

from genderlens.diachronic.change.sample import sample_documents
from genderlens.diachronic.change.scores import Scorer
from genderlens.diachronic.index.building import index_corpus
from genderlens.diachronic.settings import CountSettings

MALE = ["he", "man", "father", "son", "king", "husband", "sir", "engineer", "steel"]
FEMALE = ["she", "woman", "mother", "daughter", "queen", "wife", "madam", "nurse", "linen"]
NEITHER = ["rain", "cloud", "wind", "storm", "snow", "frost"]
WORDS = [*MALE, *FEMALE, *NEITHER, "clerk", "judge"]
SCORES = np.array([-1.0] * len(MALE) + [1.0] * len(FEMALE) + [0.0] * (len(NEITHER) + 2))
YEARS = list(range(2000, 2008))


def speeches(lean=lambda row: 0.5, *, speakers=40, each=4, sentences=12, seed=0, female_topics=lambda row: 0.5):
    """`lean` and `female_topics` give a row's chances. `judge` keeps its associations, whatever the topics."""
    generator, rows = np.random.default_rng(seed), []
    for speaker in range(speakers):
        habit = generator.normal(0, 0.08)
        about = {"speaker": f"s{speaker}", "sex": "FM"[speaker % 2], "birth": 1940 + speaker * 7 % 40}
        about["party"] = ["Left", "Right"][speaker % 2 if speaker % 8 < 6 else 1 - speaker % 2]
        for year in generator.choice(YEARS, each).tolist():
            row, texts = about | {"year": year}, []
            for kind in generator.integers(4, size=sentences).tolist():
                chance = lean(row) + habit if kind == 0 else female_topics(row)
                topic = NEITHER if kind == 3 else FEMALE if generator.random() < chance else MALE
                words = generator.choice(topic, 9).tolist()
                words[4] = ["clerk", "judge", words[4], words[4]][kind]
                texts.append(" ".join(words).capitalize() + ".")
            rows.append(row | {"text": " ".join(texts)})
    return pd.DataFrame(rows)


def indexed(frame, folder, **options):
    folder.mkdir(exist_ok=True)
    frame.to_csv(path := folder / "speeches.csv", index=False)
    return index_corpus(path, folder / "index", CountSettings(first_year=0, last_year=9999), **options)


def scorer_of(index, units=None, **rows):
    """With the true scores of the words, so that no fit is needed."""
    units = np.arange(len(index.years)) if units is None else units
    return Scorer(sample_documents(index, WORDS, window=4, periods=index.years - YEARS[0], units=units, **rows), SCORES)
