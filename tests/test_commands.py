"""The commands that need no study."""

import pytest

from genderlens.corpus.conllu import format_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from support.conllu import words_and_tags
from support.study import call


def test_train_evaluate_and_annotate(command, write):
    language = SyntheticLanguage(SyntheticSettings(extra_nouns=30), [])
    write("train.conllu", "".join(map(format_conllu, language.sentences(300))))
    sentences = list(language.sentences(30))
    gold = write("gold.conllu", "".join(map(format_conllu, sentences))).read_text()
    write("raw.txt", " ".join(token for sentence in sentences for token, _ in sentence.tokens()))

    command("tagger", "train", "train.conllu", "--language", "synthetic", "-o", "model")
    scores = command("tagger", "evaluate", "model", "gold.conllu").out
    assert "Lemma, all tokens      100.00%" in scores
    for name in ("raw.txt", "gold.conllu"):
        annotated = command("annotate", name, "--model", "model").out
        assert words_and_tags(annotated) == words_and_tags(gold)
    refused = command("annotate", "raw.txt", "--model", "raw.txt", status=2)
    assert refused.err.startswith("Error: raw.txt: not a genderlens tagger file")


def test_extract_prints_text_and_reports_drops_apart(tmp_path, write):
    write("a.xml", "<TEI><text><body><head>I</head><p>Un año.</p></body></text></TEI>")
    done = call(tmp_path, "genderlens", "extract", "a.xml", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout == "Un año.\n"
    read = "Read: 1 documents, 1 paragraphs, 2 words\nFiles: TEI (1)\nEncoding: as the XML declares\n"
    assert done.stderr == read + "Left out: 1 TEI head elements\n"


def test_a_bad_setting_is_refused_before_anything_is_written(command, tmp_path):
    done = command("run", "--set", "gender.probe.epochs=0", status=2)
    assert done.err.startswith("Error: gender.probe.epochs cannot be 0")
    assert len(done.err.splitlines()) == 1
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "name", ["results/figures/mine.png", "artifacts/x", "flows/studies.py", "data.dvc", "dvc.lock"]
)
def test_a_file_that_a_run_would_replace_is_refused_before_anything_is_written(command, tmp_path, write, name):
    path = write(name, "mine")
    (error,) = command("run", status=2).err.splitlines()
    assert "was not written by genderlens" in error
    assert [file for file in tmp_path.rglob("*") if file.is_file()] == [path]
    assert path.read_text() == "mine"


def test_a_clusters_address_that_is_none_is_refused(command):
    assert "such as tcp://" in command("run", "--set=cluster=head-node", status=2).err


def test_status_needs_a_workspace_but_no_run(command):
    assert "is no workspace" in command("status", status=2).err
    command("init")
    assert "  report: it has never run" in command("status").out
