"""Renaming a setting, or its group, cannot take a sentence out of the methods paragraph unnoticed."""

import pytest
from pydantic import ValidationError, create_model

from genderlens.config.schema import flatten
from genderlens.settings import Settings
from genderlens.studies.bias.report import methods as bias_methods
from genderlens.studies.gender.report import methods as gender_methods
from genderlens.studies.registry import BUILT_IN
from support.study import Params

BIAS = {
    "name": "Debates",
    "corpus": {"tokens": 5000, "periods": 2, "vocabulary": 20},
    "years": [1970, 1980],
    "poles": ["male", "female"],
    "band_level": 0.9,
    **{key: [] for key in ("pairs", "weat")},
    **dict.fromkeys(("converged", "nulls", "occupations")),
}
CASES = [
    ("gender.skipgram", "epochs", "7 epochs"),
    ("gender.lexicon", "more_than", "seen more than 7 times"),
    ("gender.splits", "count", "dev and test 7 times"),
    ("gender.probe", "epochs", "up to 7 epochs"),
    ("gender.verdict", "permutations", "with 777 permutations"),
    ("gender.dimension", "steps", "in 777 steps"),
    ("bias.counts", "window", "a window of 7"),
    ("bias.smoothing", "dimensions", "had 7 dimensions"),
    ("bias.trajectories", "draws", "from 777 posterior draws"),
]


def recorded(group, name, said):
    """The settings as the steps record them, with the number in `said` for one of them."""
    params, value = Params(), next(int(word) for word in said.split() if word.isdigit())
    keys = {key for study in BUILT_IN.values() for step in study.steps for key in step.settings}
    settings = flatten({key: params.at(key) for key in keys})
    assert settings[f"{group}.{name}"] != value
    return settings | {f"{group}.{name}": value}


def paragraph(settings):
    bias = bias_methods.methods_sentences(BIAS | {"settings": settings})
    return " ".join([*gender_methods.methods_sentences([], [], settings), *bias])


@pytest.mark.parametrize(("group", "name", "said"), CASES)
def test_a_value_is_reported_and_fails_loudly_under_another_name(group, name, said):
    settings = recorded(group, name, said)
    assert said in paragraph(settings)
    settings[f"{group}.renamed"] = settings.pop(f"{group}.{name}")
    with pytest.raises(ValidationError, match="renamed"):
        paragraph(settings)


@pytest.mark.parametrize(("group", "name", "said"), CASES)
def test_a_renamed_group_keeps_its_sentence(monkeypatch, group, name, said):
    study, old = group.split(".")
    module, model = {"gender": gender_methods, "bias": bias_methods}[study], type(Params().at(study))
    fields = {"renamed" if key == old else key: (field.annotation, None) for key, field in model.model_fields.items()}
    monkeypatch.setattr(module, model.__name__, create_model(model.__name__, __base__=Settings, **fields))
    settings = recorded(group, name, said)
    renamed = {key.replace(f"{group}.", f"{study}.renamed."): value for key, value in settings.items()}
    assert said in paragraph(renamed)
