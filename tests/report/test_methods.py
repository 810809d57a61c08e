"""The methods paragraph says what was used and cites it. Renaming a setting cannot take a sentence out unnoticed."""

import re

import pytest
from pydantic import ValidationError, create_model

from genderlens.config.schema import flatten
from genderlens.report.citations import cited_works, key_of
from genderlens.report.latex.bibliography import Bibliography
from genderlens.report.sources import correction_sentences, count_sources, table_source
from genderlens.settings import Settings
from genderlens.studies.bias.direct.indexing import GrammarFiles
from genderlens.studies.bias.direct.sources import grammar_sources
from genderlens.studies.bias.report import methods as bias_methods
from genderlens.studies.gender.graph import SEEDS
from genderlens.studies.gender.report import methods as gender_methods
from genderlens.studies.registry import BUILT_IN, open_workspace
from genderlens.workspace.inputs import Inputs, provenance
from support.reports import report_of
from support.results import GeneratedStudy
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


SHIPPED = "word\tgender\treason (model-labelled)\nagua\tf\ttakes el\nmar\tm\tvaries\n"


@pytest.mark.parametrize(
    ("own", "said"),
    [
        (SHIPPED, "held 2 overrides of a noun's gender, as shipped with genderlens (model-labelled)."),
        ("# mine\nGender,word\nM,mar\n\nf,agua\n", "held 2 overrides of a noun's gender, as shipped"),
        (
            f"{SHIPPED}sal\tf\n",
            "3 overrides of a noun's gender: 2 shipped with genderlens (model-labelled) and 1 added",
        ),
        (SHIPPED.replace("mar\tm", "mar\tf"), "and 1 added or changed by us; we removed or changed 1 shipped row."),
        ("word\tgender\n", "held 0 overrides of a noun's gender; we removed or changed 2 shipped rows."),
    ],
)
def test_overrides_are_counted_and_compared_with_those_shipped(write, own, said):
    source = table_source("data/overrides/es.tsv", write("own.tsv", own), write("shipped.tsv", SHIPPED))
    (sentence,) = correction_sentences({"overrides": [source]})
    assert said in sentence


def test_a_column_that_no_stage_reads_changes_no_override(write):
    own, shipped = write("own.tsv", "word\tgender\tby\nagua\tf\tme\n"), write("shipped.tsv", "word\tgender\nagua\tf\n")
    assert table_source("own", own, shipped) == {"title": "own", "rows": 1, "added": 0, "removed": 0}


def test_the_methods_name_the_treebanks_and_the_overrides_that_the_stages_read(tmp_path):
    workspace = open_workspace(tmp_path)
    workspace.lay_out()
    (tmp_path / "data/overrides/es.tsv").write_text(f"{SEEDS['data/overrides/es.tsv'].read_text()}sal\tf\n")
    (tmp_path / "data/nouns").mkdir(exist_ok=True), (tmp_path / "data/nouns/es.tsv").write_text("word\tgender\n")
    (tmp_path / "data/merges/es.tsv").write_text("word\ttoken\nla\tel\n")
    stage = workspace.graph(workspace.params_file().validated()).stages["report"]
    assert "data/overrides/es.tsv" in stage.inputs["tables"]
    summary = GeneratedStudy(tmp_path, ["es"], ["forms"], [2]).report(saved=[])
    summary["sources"] = count_sources(stage.arguments["sources"], tmp_path, workspace.seeds)
    methods = report_of(summary).methods()
    for phrase in (
        "trained on UD Spanish AnCora (dev), and tested on UD Spanish AnCora (test).",
        "came from UD Spanish AnCora (dev and test), and the evaluation nouns from NorthEuraLex 0.9.",
        "shipped with genderlens (model-labelled) and 1 added or changed by us.",
        "data/merges/es.tsv held 1 rule for merging forms, added by us.",
    ):
        assert phrase in methods
    assert "concepts.tsv" not in methods and "nouns/es.tsv" not in methods


def test_every_work_that_the_methods_name_has_an_entry():
    text = paragraph(recorded(*CASES[0]))
    assert {"kann2019", "li-bamler-mandt", "rehurek2010", "rothe2016"} < set(map(key_of, cited_works([text])))
    cited = Bibliography(cited_works([text]), [], None).cite_in(text)
    assert re.findall(r"\w+ \(?\d{4}\)", cited) == []


@pytest.mark.parametrize(
    ("own", "said"), [(False, "trained on UD French Sequoia (train and dev)"), (True, "trained on mine.conllu, and")]
)
def test_the_bias_command_names_its_treebanks_and_the_shipped_tables(tmp_path, own, said):
    workspace = open_workspace(tmp_path)
    inputs = Inputs(workspace, downloads=tmp_path, scratch=tmp_path)
    tables = (inputs.table(f"data/{kind}/fr.tsv") for kind in ("overrides", "merges"))
    grammar = GrammarFiles("fr", inputs.catalogue.languages["fr"], [tmp_path / "mine.conllu"], [], *tables)
    sources = grammar_sources(workspace, inputs, grammar, own_treebanks=own)
    text = " ".join(bias_methods.methods_sentences(BIAS | {"settings": {}, "lemmatised": "fr", "sources": sources}))
    assert said in text and text.count("as shipped with genderlens (model-labelled)") == 2
    assert ("Further genders" in text) is not own


def test_inputs_of_one_name_each_keep_their_hash(write):
    first, second = write("overrides/fr.tsv", "a"), write("merges/fr.tsv", "b")
    inputs = provenance([first, second, first])["inputs"]
    assert list(inputs) == ["fr.tsv", "fr.tsv (2)"] and len(set(inputs.values())) == 2
