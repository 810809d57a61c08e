"""`bias --language`, on a small language whose articles and adjectives agree with every noun."""

import json
import random
from itertools import product
from pathlib import Path

import pandas as pd
import pytest

import genderlens
from genderlens.config.yamlfile import format_yaml
from genderlens.execution.stage_command import execute
from genderlens.progress import silent
from support.conllu import treebank
from support.study import new_workspace

PAIRS = {"hijo": "hija", "tío": "tía", "abuelo": "abuela", "niño": "niña", "hermano": "hermana"}
STEMS = ["".join(letters) for letters in product("bcdfgm", "aeiu", "lrt")]
THINGS = {stem + "oa"[at % 2]: "mf"[at % 2] for at, stem in enumerate(STEMS)}
VERBS = {"m": ["pesca", "caza", "rema"], "f": ["teje", "borda", "canta"], None: ["cae", "brilla", "pesa", "rueda"]}
QUICK = {"bias.nulls.replicates": 19, "bias.trajectories.draws": 20, "bias.smoothing.tolerance": 0.001}
NO_LISTS = {"occupations": None, "associations": None, "ratings": None, "baselines": {"methods": []}}


def sentence(generator):
    """A person's verb follows their sex, a thing's is chance, and a feminine person has the masculine's lemma."""
    if generator.random() < 0.5:
        noun, gender = generator.choice(list(THINGS.items()))
        lemma, verbs = noun, VERBS[generator.choice([*VERBS])]
    else:
        lemma, gender = generator.choice([*PAIRS, "enfermero"]), generator.choice("mf")
        noun, verbs = lemma[:-1] + "oa"[gender == "f"], VERBS[gender]
    plural = "s" * (generator.random() < 0.3)
    tag = f"Gender={'Fem' if gender == 'f' else 'Masc'}|Number={'Plur' if plural else 'Sing'}"
    article = {"m": "el", "f": "la", "ms": "los", "fs": "las"}[gender + plural]
    stem, verb = generator.choice(["alt", "nuev", "roj", "blanc"]), generator.choice(verbs)
    adjective = f"{stem}{'oa'[gender == 'f']}{plural}/{stem}o/ADJ|{tag}"
    return f"{article}/el/DET|{tag} {noun}{plural}/{lemma}/NOUN|{tag} {adjective} {verb}/{verb}r/VERB+././PUNCT"


def written(annotated):
    return " ".join(word.partition("/")[0] for word in annotated.split()) + "."


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, generator = tmp_path_factory.mktemp("agreeing"), random.Random(0)
    (folder / "treebank.conllu").write_text(treebank(*(sentence(generator) for _ in range(1500))), "utf-8")
    texts = [" ".join(written(sentence(generator)) for _ in range(100)) for _ in range(120)]
    pd.DataFrame({"year": [2000, 2001, 2002] * 40, "text": texts}).to_csv(folder / "corpus.csv", index=False)
    pd.DataFrame(PAIRS.items(), columns=["male", "female"]).to_csv(folder / "pairs.csv", index=False)
    return folder


@pytest.fixture
def asked(command, files, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(files))
    return {"corpus": files / "corpus.csv", "pairs": files / "pairs.csv", "settings": QUICK}


def test_without_a_language_grammar_is_recognised_as_the_axis(asked):
    result = genderlens.bias(words="enfermera", **asked)
    assert result.verdict == "invalid" and result.details["axis"]["grammar_r2"] > 0.5
    assert "because it follows grammatical gender" in result.findings[0] and "--language" in result.findings[0]


def test_with_one_agreement_goes_and_the_sexes_stay_apart(asked, files, command):
    language = {"language": "qq", "treebanks": files / "treebank.conllu"}
    result = genderlens.bias(words="enfermera,enfermero,enfermeras", **asked, **language)
    axis, words = result.details["axis"], result.details["words"]
    assert result.verdict == "valid" and axis["grammar_r2"] < 0.05 and axis["things"] == len(THINGS)
    assert max(words["enfermero"]["high"]) < 0 < min(words["enfermera"]["low"])
    assert {"la", "las", "alta", "hijas"}.isdisjoint(result.model.model.words) and "lemmatised" in result.methods
    assert any("'enfermeras' is a form of 'enfermera'" in warning for warning in result.warnings)
    options = ("--language=qq", "--treebank", files / "treebank.conllu", "--json")
    found = json.loads(command("passages", files / "corpus.csv", "enfermera", *options).out)
    assert found["count"] == words["enfermera"]["count"]
    assert {own["text"].split()[1] for own in found["passages"]} == {"enfermera", "enfermeras"}


def test_a_workspace_removes_the_agreement_of_a_language_that_it_has(files, command):
    workspace = new_workspace(Path.cwd(), {"studies": ["bias"], "bias": NO_LISTS}, QUICK)
    Path("data/pairs.tsv").write_bytes((files / "pairs.csv").read_bytes())
    entry = {"name": "Agreeing", "train": ["own"], "test": ["own"]}
    datasets = {"own": {"title": "Own", "holds": ["treebank"], "path": str(files / "treebank.conllu")}}
    Path("data/catalogue.yaml").write_text(format_yaml({"datasets": datasets, "languages": {"qq": entry}}))
    command("add", "corpus", files / "corpus.csv", "--words=enfermera", "--language=qq")
    command("fetch")
    params = workspace.params_file().validated()
    for stage in list(workspace.graph(params).stages.values())[:-1]:
        execute(workspace, stage, params, threads=1, progress=silent)
    result = json.loads(Path("artifacts/bias-corpus/details.json").read_text("utf-8"))
    assert (result["lemmatised"], result["axis"]["verdict"]) == ("qq", "valid") and result["axis"]["grammar_r2"] < 0.05
    assert min(result["words"]["enfermera"]["low"]) > 0
