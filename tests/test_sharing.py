"""Counts that helpers share are those of one process."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.settings import CountSettings
from genderlens.sharing import ALONE, Share, Unfinished

WORDS = [first + last for first in "bcdfg" for last in "aeiou"]


def corpus(kind, folder, generator):
    def text(length):
        return " ".join(generator.choices(WORDS, k=length))

    folder.mkdir()
    for number in range(8):
        if kind == "text":
            (folder / f"{1970 + number}.txt").write_text(text(40))
        else:
            rows = (f"{text(5)}\t{year}\t{generator.randint(1, 9)}\t1\n" for year in (1500, 1970, 1971 + number))
            (folder / f"5gram-{number}.txt").write_text("".join(rows))
    return folder


def count(path, scratch, share):
    dropped = Counter()
    counts = count_corpus(path, CountSettings(vocabulary=20), keep=(), dropped=dropped, scratch=scratch, share=share)
    positive = [matrix.toarray().tolist() for matrix in counts.positive]
    return counts.words, counts.years, counts.tokens, counts.frequencies.tolist(), positive, dropped


@pytest.mark.parametrize(("kind", "steps"), [("text", {"periods"}), ("n-grams", {"words", "pairs"})])
@settings(max_examples=8)
@given(generator=st.randoms(use_true_random=True))
def test_helpers_may_be_lost_repeated_or_overlap(tmp_path_factory, kind, steps, generator):
    folder = tmp_path_factory.mktemp("sharing")
    path, seen = corpus(kind, folder / "corpus", generator), set()
    for attempt in range(40):
        try:
            shared = count(path, folder / "shared", Share())
            break
        except Unfinished as stop:
            seen.add(stop.step)
            for _ in range(generator.randint(1, 3) if attempt < 6 else 1):
                own = sorted(generator.sample(stop.numbers, generator.randint(1, len(stop.numbers))))
                with pytest.raises(Unfinished) as done:
                    count(path, folder / "shared", Share(step=stop.step, numbers=own))
                assert done.value.numbers == []
    assert seen == steps
    assert shared == count(path, folder / "alone", ALONE) == count(path, folder / "shared", ALONE)
    assert np.sum(shared[4]) > 0
