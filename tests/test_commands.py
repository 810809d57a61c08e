"""The commands that need no study."""

from genderlens.corpus.conllu import format_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from support.study import call


def test_train_evaluate_and_annotate(tmp_path, write):
    language = SyntheticLanguage(SyntheticSettings(extra_nouns=30), [])
    write("train.conllu", "".join(map(format_conllu, language.sentences(300))))
    sentences = list(language.sentences(30))
    gold = write("gold.conllu", "".join(map(format_conllu, sentences))).read_text()
    write("raw.txt", " ".join(token for sentence in sentences for token, _ in sentence.tokens()))

    call(tmp_path, "genderlens", "tagger", "train", "train.conllu", "--language", "synthetic", "-o", "model")
    scores = call(tmp_path, "genderlens", "tagger", "evaluate", "model", "gold.conllu").stdout
    assert "Lemma, all tokens      100.00%" in scores
    for name in ("raw.txt", "gold.conllu"):
        assert call(tmp_path, "genderlens", "annotate", name, "--model", "model").stdout == gold
    refused = call(tmp_path, "genderlens", "annotate", "raw.txt", "--model", "raw.txt", status=2)
    assert refused.stderr.startswith("Error: raw.txt: not a genderlens tagger file")


def test_extract_prints_text_and_reports_drops_apart(tmp_path, write):
    write("a.xml", "<TEI><text><body><head>I</head><p>Un año.</p></body></text></TEI>")
    done = call(tmp_path, "genderlens", "extract", "a.xml", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout == "Un año.\n"
    assert done.stderr == "Read: 1 documents, 1 paragraphs, 2 words\nLeft out: 1 TEI head elements\n"


def test_a_bad_setting_is_refused_before_anything_is_written(tmp_path):
    done = call(tmp_path, "genderlens", "run", "--set", "gender.probe.epochs=0", status=2)
    assert done.stderr.startswith("Error: gender.probe.epochs cannot be 0")
    assert len(done.stderr.splitlines()) == 1
    assert list(tmp_path.iterdir()) == []
