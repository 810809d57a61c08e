import pytest

from genderlens.config.yamlfile import plain, read_yaml
from genderlens.datasets.catalogue import load_catalogue
from genderlens.errors import InputError
from genderlens.execution.stage_command import execute
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.dvc.files import format_dvcfile
from genderlens.pipeline.stage import METRICS, RECORD
from genderlens.progress import silent
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params
from support.study import PROFILES, new_workspace

OWN_DATASETS = """
datasets:
  parsed: {title: Parsed, holds: [annotated], path: data/parsed, include: "*.conllu"}
  letters: {title: Letters, holds: [text], path: data/letters.txt}
  stanza-es: {title: Clash, holds: [text], mirror: {path: clash.txt}}
"""


@pytest.fixture
def stages(tmp_path, write):
    write("data/catalogue.yaml", OWN_DATASETS)
    workspace = new_workspace(tmp_path)

    def stages(profile=None, **gender):
        overrides = {f"gender.{key}": value for key, value in gender.items()}
        params = edited_params(workspace, Request(profile, ["gender"], overrides)).validated()
        stages = workspace.graph(params).stages
        made = set()
        for stage in stages.values():
            assert {path for paths in stage.inputs.values() for path in paths if path.startswith("artifacts/")} <= made
            assert stage.name == "report" or workspace.steps[stage.step.name] is stage.step
            made |= {stage.path(name) for name in (*stage.outputs, METRICS, RECORD)}
        return stages

    return stages


@pytest.mark.parametrize(
    ("settings", "annotator", "roles"),
    [
        ({}, "builtin", {"tagger": {"train", "test"}, "annotate": {"text", "tagger"}}),
        (
            {"annotator": "stanza"},
            "stanza",
            {"stanza_models": set(), "score": {"stanza", "train", "test"}, "annotate": {"text", "stanza"}},
        ),
        (
            {"annotator": "distilled"},
            "distilled",
            {
                "stanza_models": set(),
                "distil": {"text", "stanza"},
                "tagger": {"train", "test", "distilled"},
                "annotate": {"text", "tagger"},
            },
        ),
        ({"annotator": "stanza", "corpora": {"es": "parsed"}}, "conllu", {"annotate": {"text"}}),
    ],
)
def test_each_annotator_has_its_stages(stages, settings, annotator, roles):
    graph = stages(**settings)
    steps = ("stanza_models", "distil", "tagger", "score", "annotate")
    assert {stage.step.name: set(stage.inputs) for stage in graph.values() if stage.step.name in steps} == roles
    assert graph["annotate-es"].arguments["annotator"] == annotator
    assert ("gender.stanza" in graph["annotate-es"].params) == (annotator == "stanza")
    assert ("scores" in graph["lexicon-es"].inputs) == (annotator == "stanza")
    assert graph["extract-es"].outputs == ["sentences.conllu" if annotator == "conllu" else "paragraphs.txt"]


def test_stanza_models_of_ones_own_are_not_downloaded(stages):
    graph = stages(annotator="stanza", stanza={"models": "models/mine"})
    assert "fetch-stanza-es" not in graph
    assert graph["annotate-es"].inputs["stanza"] == graph["tagger-es"].inputs["stanza"] == ["models/mine"]


def test_a_corpus_may_be_several_datasets_of_one_kind(stages):
    extract = stages(corpora={"es": ["letters", "eltec-es"]})["extract-es"]
    assert extract.inputs["corpus"] == ["data/letters.txt", "artifacts/fetch-eltec-es/files"]
    assert (extract.arguments["corpus"], extract.arguments["include"]) == ("letters+eltec-es", ["*", "level1/*.xml"])
    with pytest.raises(InputError, match=r"gender\.corpora\.es mixes plain text with parsed"):
        stages(corpora={"es": ["letters", "parsed"]})


def test_two_stages_never_share_a_name(stages):
    with pytest.raises(InputError, match="two stages would be named fetch-stanza-es"):
        stages(annotator="stanza", corpora={"es": "stanza-es"})


def test_several_windows_add_a_choice_among_them(stages):
    assert not [stage for stage in stages().values() if stage.step.name == "window"]
    graph = stages(windows=[10, 2])
    choice = graph["window-es-not-nouns"]
    assert choice.arguments == {"language": "es", "condition": "not_nouns", "windows": [2, 10]}
    assert choice.inputs["predictions"] == [f"artifacts/probe-es-not-nouns-w{w}/predictions.npz" for w in (2, 10)]
    assert choice.path("details.json") in graph["report"].inputs["files"]


def test_further_seeds_are_embedded_and_probed_for_the_evidence(stages):
    once, twice = stages(), stages(seeds=2, windows=[5, 2])
    assert twice["embed-es-neutral-w2"] == once["embed-es-neutral-w2"]
    assert {stage.step.name for stage in twice.values() if "repeat" in stage.arguments} == {"embed", "probe"}
    inputs = twice["evidence-es"].inputs
    assert inputs["vectors"][:2] == [f"artifacts/embed-es-forms-{end}/vectors.bin" for end in ("w2", "w2-r1")]
    assert inputs["predictions"][:4] == [
        f"artifacts/probe-es-forms-{end}/predictions.npz" for end in ("w2", "w5", "w2-r1", "w5-r1")
    ]


def test_only_neutral_reads_the_repair_and_only_several_languages_are_compared(stages):
    graph = stages()
    readers = ["audit-es", "embed-es-neutral-w2", "adjectives-es", "things-es"]
    assert [name for name, stage in graph.items() if "repair" in stage.inputs] == readers
    assert not [name for name in graph if name.startswith("transfer")]
    assert [name for name in stages("multilingual") if name.startswith("transfer")] == [
        "transfer-forms",
        "transfer-neutral",
    ]


def test_multilingual_needs_only_the_mirror(stages):
    graph = stages("multilingual")
    assert [name for name in graph if name.startswith("lexicon-")] == [
        f"lexicon-{code}" for code in ("bg", "de", "es", "fr", "he", "it", "pl", "ro", "ru", "sk")
    ]
    assert all(stage.arguments["dataset"]["mirror"] for stage in graph.values() if stage.step.name == "fetch")


def test_paper_downloads_everything_and_caches_nothing_huge(stages, write):
    graph = stages("paper")
    assert all(stage.arguments["dataset"]["download"] for stage in graph.values() if stage.step.name == "fetch")
    assert "artifacts/fetch-ud-bg-btb-train/files" in graph["tagger-bg"].inputs["train"]
    entries = plain(read_yaml(write("dvc.yaml", format_dvcfile([graph[name] for name in graph if "-sk" in name]))))
    uncached = {name for name, entry in entries["stages"].items() if isinstance(entry["outs"][0], dict)}
    assert {name for name in uncached if not name.startswith("embed-")} == {
        "check",
        "fetch-wikipedia-sk",
        "extract-sk",
        "annotate-sk",
    }


def test_no_language_is_tested_on_a_file_that_it_trains_on():
    for code in PROFILES["paper"]["gender.corpora"]:
        for full in (False, True):
            train, test = load_catalogue().languages[code].treebanks(full=full)
            assert set(train).isdisjoint(test)


TENTH_LANGUAGE = """
datasets:
  xx-bank: {title: Treebank, holds: [treebank, annotated], path: data/xx.conllu}
  xx-words: {title: Words, holds: [wordlist], path: data/xx.tsv}
languages:
  xx:
    name: Tenth
    train: [xx-bank]
    test: [xx-bank]
    wordlist: xx-words
    wordlist_code: xxx
    spelling: {letters: {ş: ș}}
    nouns: {stress_accents: true}
"""


def test_a_tenth_language_needs_only_a_catalogue_entry(tmp_path, write):
    nouns = {
        f"{stem}{letter}{ending}": gender
        for stem in ("şa", "mu")
        for letter in "bcdfghjklmn"
        for ending, gender in (("o", "Masc"), ("a", "Fem"))
    }
    listed = [word for word in nouns if word.startswith("ş")]
    rows = [f"1\t{word}\t{word}\tNOUN\t_\tGender={gender}\t_\t_\t_\t_\n\n" for word, gender in nouns.items()]
    write("data/xx.conllu", "".join(rows) * 6)
    forms = [f"xxx\t{word}::N\t{word.replace('şa', 'şà')}\n" for word in listed]
    write("data/xx.tsv", "Language_ID\tConcept_ID\tWord_Form\n" + "".join(forms))
    write("data/concepts.tsv", "concept\nAbsent::N\n" + "".join(f"{word}::N\n" for word in listed))
    write("data/overrides/xx.tsv", "word\tgender\nşabo\tm\n")
    write("data/nouns/xx.tsv", "word\tgender\nmubo\tm\nunseena\tf\n")
    write("data/catalogue.yaml", TENTH_LANGUAGE)
    new_workspace(tmp_path, {"gender.corpora": {"xx": "xx-bank"}, "gender.lexicon.more_than": 5})
    workspace = open_workspace(tmp_path)
    params = workspace.params_file().validated()
    graph = workspace.graph(params).stages
    for step in ("extract", "annotate", "lexicon"):
        execute(workspace, graph[f"{step}-xx"], params, threads=1, progress=silent)

    lexicon = Lexicon.load(tmp_path / graph["lexicon-xx"].path("lexicon.json"))
    assert {noun.word for noun in lexicon.evaluation} == {word.replace("ş", "ș") for word in [*listed, "mubo"]}
    assert {noun.word for noun in lexicon.training} == set(nouns) - {*listed, "mubo"}
    assert "unseena" in lexicon.left_out
    metrics = plain(read_yaml(tmp_path / graph["lexicon-xx"].path(METRICS)))
    assert (metrics["concepts"], metrics["concepts_covered"], metrics["labelled_by_override"]) == (23, 22, 2)
    assert metrics["own_nouns"] == 1
    assert graph["report"].arguments["languages"] == {"xx": "Tenth"}
