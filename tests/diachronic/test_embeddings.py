"""The Python API, and the sizes that are chosen for a corpus."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import genderlens
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.settings import CountSettings, SmoothingSettings, TrajectorySettings
from genderlens.diachronic.sizes import counting_sizes, fitting_sizes, measuring_sizes
from genderlens.errors import InputError
from support.handmade import gendered, model_of


@pytest.fixture
def path(tmp_path):
    others = {"nurse": [[-3, 0, 4], [3, 0, 4]], "ward": [3, 0, 4], "steel": [-3, 0, 4], "void": [0, 0, 0]}
    model_of(gendered() | others, [1950, 2000]).save(path := tmp_path / "out" / "model.npz")
    return path


def test_a_model_gives_vectors_neighbours_and_trajectories(path):
    model = genderlens.load_model(str(path))
    assert model.vector("Nurse", 1975).tolist() == [0, 0, 4]
    assert [model.neighbours("nurse", year, top=1)[0][0] for year in model.years] == ["steel", "ward"]
    assert model.similarity("nurse", "ward", 1950) == pytest.approx(7 / 25)
    assert model.direction() == pytest.approx([1, 0, 0])
    nurse = model.trajectory("nurse")
    assert nurse.mean == pytest.approx([-0.6, 0.6])
    assert ((nurse.low < nurse.mean) & (nurse.mean < nurse.high)).all()
    turned = genderlens.load_model(path, pairs=[("she", "he"), ("woman", "man")])
    assert turned.trajectory("nurse").mean == pytest.approx([0.6, -0.6])


def test_gensim_gets_a_copy_without_the_words_that_have_no_vector(path):
    model = genderlens.load_model(path)
    exported = model.to_gensim(2000)
    assert exported.most_similar("nurse", topn=1) == [("ward", pytest.approx(1))]
    assert ("void" in exported, "void" in model, exported.get_vecattr("nurse", "count")) == (False, False, 2000)
    exported.vectors[:] = 0
    assert np.any(model.vector("nurse", 2000))


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda model: model.vector("nurce", 1950), r"'nurce' has no vector in the model \(near matches: nurse\)"),
        (lambda model: model.trajectory("void"), "'void' has no vector"),
        (lambda model: model.neighbours("nurse", 1949), "has no year 1949"),
        (lambda model: model.direction(), "0 of the 1 gender pairs"),
    ],
)
def test_what_a_model_cannot_answer_is_named(path, ask, cause):
    model = genderlens.load_model(path, pairs=[("él", "ella")])
    with pytest.raises(InputError, match=cause):
        ask(model)


@given(st.dictionaries(st.integers(1000, 2100), st.integers(1, 10**9), min_size=2, max_size=200))
def test_any_corpus_of_two_years_gets_valid_sizes(tokens):
    periods = Periods(CountSettings(**counting_sizes(tokens)))
    filled = sorted(set(map(periods.index, tokens)))
    assert filled[0] == 0 and 2 <= len(filled) <= 100
    years, total = [periods.starts[at] for at in filled], sum(tokens.values())
    assert 0.001 <= SmoothingSettings(**fitting_sizes(total, years)).diffusion <= 0.05
    assert TrajectorySettings(**measuring_sizes(total, years[-1] - years[0])).min_pair_count >= 5
