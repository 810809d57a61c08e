import numpy as np
import pytest

from genderlens.diachronic.measures.explorer_index import SCALE, ExplorerIndex, build_explorer_index
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.settings import TrajectorySettings
from support.handmade import PAIRS, gendered, model_of


@pytest.mark.parametrize("least", [500, 10**6])
def test_every_word_has_the_numbers_that_it_would_if_asked_for(tmp_path, least):
    generator, years = np.random.default_rng(0), [1900, 1905, 1910, 1912]
    others = {f"w{number}": generator.normal(size=(4, 5)) for number in range(20)}
    model = model_of(gendered(5) | others | {"void": np.zeros(5)}, years, counts={"w3": 2})
    settings = TrajectorySettings(draws=20, neighbours=4, min_ranked_count=least)
    build_explorer_index(model, settings, pairs=PAIRS).save(tmp_path / "atlas.npz")
    atlas = ExplorerIndex.load(tmp_path / "atlas.npz")
    assert "void" not in atlas.words
    for word, found in measure_bias(model, settings, pairs=PAIRS, words=list(others))["words"].items():
        row = atlas.words.index(word)
        assert np.allclose(atlas.curves[row] / SCALE, [found[key] for key in ("bias", "low", "high")], atol=1 / SCALE)
        lists = [[atlas.words[other] for other in each] for each in atlas.neighbours[row]]
        assert [{"year": years[t], "words": each} for t, each in zip(atlas.listed, lists, strict=True)] == found[
            "neighbours"
        ]


def test_a_word_outside_a_small_pool_has_all_of_it_as_neighbours():
    model = model_of(gendered() | {"rare": [1, 1, 1]}, [1900, 1901], counts={"rare": 2})
    settings, pool = TrajectorySettings(draws=20, neighbours=10), {*gendered()}
    words = measure_bias(model, settings, pairs=PAIRS, words=["rare", "he"])["words"]
    assert [{*words[word]["neighbours"][0]["words"]} for word in words] == [pool, pool - {"he"}]
    index = build_explorer_index(model, settings, pairs=PAIRS)
    for word, rows in zip(index.words, index.neighbours[:, 0], strict=True):
        assert len(nearest := {index.words[other] for other in rows}) == len(pool) - 1 and nearest <= pool - {word}
