"""`genderlens add`. The manual's test runs the pipeline on what it adds."""

import lzma
import shutil
from collections import Counter
from pathlib import Path

import pytest

from genderlens.config.yamlfile import format_yaml, read_yaml
from genderlens.corpus.conllu import read_conllu
from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.pairs import read_pair_table
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.wordlists import read_gendered_words
from genderlens.pipeline.dvc import commands as dvc
from genderlens.pipeline.dvc.files import dvc_hash
from genderlens.pipeline.stage import Context
from genderlens.progress import silent
from genderlens.semantics.translations import read_translations
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params
from support.conllu import ARABIC, treebank
from support.forms import delimited
from support.handmade import dated_table
from support.own_files import YEARS, write_own_files
from support.study import Params

CATALAN = ("language", "ca", "--treebank", "UD_Catalan-AnCora")


@pytest.fixture(scope="module")
def own_files(tmp_path_factory):
    write_own_files(root := tmp_path_factory.mktemp("own"))
    return root


@pytest.fixture(scope="module")
def versioned(own_files, tmp_path_factory):
    root = shutil.copytree(own_files, tmp_path_factory.mktemp("versioned"), dirs_exist_ok=True)
    open_workspace(root).lay_out()
    dvc.initialise(root)
    dvc.track_data(root)
    return root


@pytest.fixture
def add(command, own_files, tmp_path):
    shutil.copytree(own_files, tmp_path, dirs_exist_ok=True)
    return lambda *arguments, **options: command("add", *arguments, **options)


@pytest.fixture
def workspace(versioned, tmp_path):
    """A workspace that DVC has been set up in, which takes seconds. One test starts from a bare folder instead."""
    return open_workspace(shutil.copytree(versioned, tmp_path, dirs_exist_ok=True))


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file() and ".genderlens" not in path.parts}


def test_a_dated_corpus_is_previewed_sized_and_versioned(add, tmp_path):
    workspace = open_workspace(tmp_path)
    shutil.move("speeches.xlsx", "Él dijo; $(x).XLSX")
    out, err = add("corpus", "Él dijo; $(x).XLSX", "--words", "Clerk,clerks", "--licence", "CC0")
    preview = " ".join(out.split())
    assert "Documents 240 Years 2000 to 2005, of which 6 have text" in preview
    assert "Pairs 3 of 19 occur 5 times or more: he/she, father/mother and man/woman" in preview
    assert "Words to follow 1 of 2 occur 20 times or more; not clerks" in preview
    assert 'bias.corpus: "un-debates" -> "el-dijo-x"' in err

    bias, dataset = workspace.params_file().validated().bias, workspace.catalogue().datasets["el-dijo-x"]
    assert (dataset.path, dataset.title, dataset.licence) == ("data/own/el-dijo-x.xlsx", "Él dijo; $(x)", "CC0")
    counts = count_corpus(Path(dataset.path), bias.counts, keep=(), dropped=Counter())
    assert (counts.years, bias.words) == (YEARS, ["clerk", "clerks"])
    assert f"Tokens {sum(counts.tokens):,} " in preview
    assert dvc_hash(Path("data")) in Path("data.dvc").read_text()
    assert "count-el-dijo-x" in Path("dvc.yaml").read_text()
    assert Path("data/catalogue.yaml").read_text().startswith("# Mine\n")

    sample = edited_params(workspace, Request("quick")).validated().bias
    assert (sample.smoothing, sample.trajectories) == (Params().bias.smoothing, Params().bias.trajectories)

    Path("more").mkdir()
    Path("more/letters.csv").write_text(dated_table(["1990-01", "1990-02"], shift_at=1).replace("year,", "sent,"))
    add("corpus", "more", "--date-column", "sent", "--in-place")
    both = workspace.params_file().validated().bias
    assert (both.corpus, both.counts, both.of("more").counts.period_months) == ("el-dijo-x", bias.counts, 1)
    assert workspace.catalogue().datasets["more"].path == "more"

    before = files(workspace.root)
    assert (
        "already has a dataset named more. Give --replace" in add("corpus", "more", "--date-column=sent", status=2).err
    )
    assert files(workspace.root) == before


def test_word_lists_are_told_by_their_headers(add, workspace, write):
    add("corpus", "speeches.xlsx")
    assert "3 of 3 occur 5 times or more" in add("wordlist", "pairs.csv").out
    assert "already has pairs of your own" in add("wordlist", "pairs.csv", status=2).err
    add("wordlist", write("class.csv", "rich,poor\nhe,she\nman,woman\n"), "--as", "pairs", "--replace")
    assert read_pair_table(Path("data/pairs.tsv")) == ([("he", "she"), ("man", "woman")], ("rich", "poor"))
    for content, kind in (
        ("nurse\nclerk\n", "words"),
        ("Year;Occupation;Share\n2000;nurse;90%\n", "occupations"),
        ('{"jobs": {"x": ["nurse"], "y": ["clerk"], "a": ["she"], "b": ["he"]}}', "associations"),
    ):
        out = " ".join(add("wordlist", write("list.txt", content), "--dry-run").out.split())
        assert f"Kind {kind} " in out and " occur " in out


def test_a_language_takes_the_place_of_the_sample_and_can_do_without_northeuralex(add, workspace):
    out, err = add(
        "language", "gl", "--treebank", "UD_Catalan-AnCora/ca_ancora-ud-train.conllu", "--nouns=inanimate.csv"
    )
    assert "Galician" in out and "too little data" in err
    params, catalogue = workspace.params_file().validated(), workspace.catalogue()
    assert (params.gender.corpora, catalogue.languages["gl"].wordlist) == ({"gl": "gl-treebank"}, None)
    assert [len(list(read_conllu(Path(f"data/own/gl-{part}.conllu")))) for part in ("train", "test")] == [360, 40]
    assert workspace.graph(params).stages["annotate-gl"].arguments["annotator"] == "conllu"

    add("wordlist", "train.csv")
    assert len(read_gendered_words(Path("data/nouns/gl.tsv"))) == 140
    word, gender = next(iter(read_gendered_words(Path("train.csv")).items()))
    Path("wrong.csv").write_text(delimited([("word", "gender"), (word, "mf"[gender == "m"])]))
    assert f"and {gender} in data/nouns/gl.tsv" in add("wordlist", "wrong.csv", status=2).err


def test_a_language_takes_its_spelling_from_the_treebank(add, workspace, write):
    write("ar.conllu", treebank(*ARABIC * 4, text=False))
    write("ar.csv", "word,gender\nمدينة,f\nاسم,m\nكِتَـاب,m\nقمر,m\n")
    out = " ".join(add("language", "ar", "--treebank", "ar.conllu", "--nouns", "ar.csv").out.split())
    assert "Nouns in the treebank 3 of the 4 listed" in out
    assert workspace.catalogue().languages["ar"].spelling == Spelling(letters={"ٱ": "ا"}, strip_marks=True)
    assert list(read_conllu(Path("data/own/ar-train.conllu")))[1].text == "رأى المدينة والمدينة."
    out = " ".join(add("wordlist", write("more.csv", "word,gender\nالشَّرِكَة,f\n")).out.split())
    assert "1 of 1 occur" in out
    assert list(read_gendered_words(Path("data/nouns/ar.tsv"))) == ["اسم", "الشركة", "قمر", "كتاب", "مدينة"]


def test_a_language_takes_the_wordnet_that_is_given_or_the_one_beside_the_english(add, workspace, write, monkeypatch):
    assert "the language has no wordnet" in add(*CATALAN, "--dry-run").err
    assert "140 nouns, 140 of them things" in add(*CATALAN, "--wordnet=wn-data-cat.tab").out
    graph = workspace.graph(workspace.params_file().validated())
    assert graph.stages["adjectives-ca"].inputs["wordnets"] == ["data/own/ca-wordnet.tab"]

    catalogue = read_yaml(workspace.root / "data/catalogue.yaml")
    del catalogue["datasets"]["wiktionary-en"]
    write("data/catalogue.yaml", format_yaml(catalogue))
    public = write("mirror/wordnet/wn-wikt-cat.tab.xz", lzma.compress(b"03613294-n\tcat:lemma\tclau\n"))
    monkeypatch.setenv("GENDERLENS_MIRROR", str(public.parents[1]))
    add(*CATALAN, "--replace")
    dataset = workspace.catalogue().datasets["ca-wordnet"]
    assert (dataset.title, dataset.licence) == ("Catalan wordnet from Wiktionary", "CC BY-SA")
    assert (workspace.root / dataset.path).read_bytes() == public.read_bytes()


def test_german_can_still_be_added_and_a_large_test_file_is_warned_of(add):
    treebanks = [f"UD_Catalan-AnCora/ca_ancora-ud-{part}.conllu" for part in ("dev", "test")]
    given = ("--nouns=inanimate.csv", "--wordnet=wn-data-cat.tab", "--dry-run")
    assert "more text is held out" in add("language", "de", "--treebank", *treebanks, *given).err


def test_ratings_take_the_place_of_the_glasgow_norms(add, workspace, write):
    write("warmth.csv", "word;warmth\ncold;1,5\ncosy;6\n")
    assert "no header names the column gender" in add("wordlist", "warmth.csv", "--as=ratings", status=2).err
    assert "2 words, from 1.5 to 6 for warmth" in add("wordlist", "warmth.csv", "--scale=warmth").out
    stage = workspace.graph(params := workspace.params_file().validated()).stages["adjectives-es"]
    assert (stage.inputs["ratings"], params.gender.adjectives.scale) == (["data/own/warmth.csv"], "warmth")


def test_translations_join_the_packaged_ones(add, workspace, write):
    write("mine.csv", "English;Spanish;fr;notes\nkey;;la clé;x\ndoor;puerta;porte;\n")
    assert "2 concepts in fr, es" in add("wordlist", "mine.csv").out
    table = read_translations(workspace.root / "data/translations.tsv")
    assert (len(table), table["key"]) == (21, {"es": "llave (f)", "de": "Schlüssel (m)", "fr": "la clé"})
    write("other.csv", "concept,Klingon\nkey,x\n")
    assert "no word in a column of a known language" in add("wordlist", "other.csv", "--as=translations", status=2).err


def test_vectors_with_lexicons_need_no_language(add, workspace):
    out, _ = add(
        "vectors", "cc.ca.300.vec.gz", "--train", "train.csv", "--eval", "inanimate.csv", "--name", "Fast text"
    )
    assert "140 words in 6 dimensions" in out
    stages = workspace.graph(workspace.params_file().validated().model_copy(update={"studies": ["gender"]}))
    assert list(stages.stages) == ["probe-vectors-fast-text", "dimension-vectors-fast-text", "report"]


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ((*CATALAN, "--corpus=noticies.txt", "--dry-run"), 0, "60 words for inanimate things, under the code cat"),
        (("corpus", "noticies.txt", "--language=synthetic", "--dry-run"), 0, "Starts with"),
        (("corpus", "noticies.txt"), 2, "noticies.txt, line 1: no header names the columns year, text"),
        (("corpus", "absent.csv"), 2, "absent.csv: no such file"),
        (("corpus", "speeches.xlsx", "--name=sotu"), 2, "the name of a public dataset"),
        (("corpus", "noticies.txt", "--language=xx"), 2, "add it with `genderlens add language`"),
        (("corpus", ".", "--language=synthetic"), 2, "holds the workspace itself"),
        (("language", "Ca;", "--treebank=UD_Catalan-AnCora"), 2, "Use small letters"),
        (("language", "es", "--treebank=UD_Catalan-AnCora"), 2, "already has the language es"),
        (("language", "gl", "--treebank=UD_Catalan-AnCora"), 2, "no nouns for the code 'glg'. Give your own"),
        (("language", "ca", "--treebank=data"), 2, "0 with Gender=Fem, and the study needs both"),
        (("language", "ca", "--treebank=noticies.txt"), 2, "noticies.txt, line 1: CoNLL-U has 10 columns"),
        (("vectors", "cc.ca.300.vec.gz", "--eval=inanimate.csv"), 2, "either --language, or both"),
        (("vectors", "cc.ca.300.vec.gz", "--language=fr"), 2, "the study has none"),
        (("wordlist", "speeches.xlsx"), 2, "its header does not tell what it lists"),
        (("wordlist", "train.csv"), 2, "Give its code with --language"),
    ],
)
def test_a_preview_or_a_refusal_writes_nothing(add, tmp_path, arguments, status, said):
    before = sorted(tmp_path.rglob("*"))
    out, err = add(*arguments, status=status)
    assert said in (err if status else out)
    assert sorted(tmp_path.rglob("*")) == before


def test_the_stages_read_a_corpus_in_the_encoding_and_columns_that_add_was_given(add, workspace, tmp_path):
    """No guess would give this encoding."""
    table = dated_table(YEARS, shift_at=3).replace("year,text", "Год,Речь").replace("clerk", "писарь")
    Path("duma.csv").write_bytes(table.encode("iso8859-5"))
    how = ("duma.csv", "--encoding", "ISO-8859-5", "--text-column", "речь")
    assert "Encoding                 iso8859-5" in add("corpus", *how, "--date-column=год", "--words=Писарь").out
    add(*CATALAN, "--corpus", *how)
    params = workspace.params_file().validated()
    for name in ("count-duma", "extract-ca"):
        stage = workspace.graph(params).stages[name]
        inputs = {role: list(map(Path, paths)) for role, paths in stage.inputs.items() if Path(paths[0]).exists()}
        settings = {key: params.at(key) for key in stage.step.settings}
        stage.step.run(Context(inputs, settings, stage.arguments, tmp_path, tmp_path / "state", 1, silent))
    counts = Counts.load(tmp_path / "counts.npz")
    assert counts.frequencies[:, counts.words.index("писарь")].sum() == table.count("писарь")
    assert (tmp_path / "paragraphs.txt").read_text("utf-8").split().count("писарь") == table.count("писарь")
