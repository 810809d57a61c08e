"""The extract stage, and ready CoNLL-U on its way to the annotator."""

import shutil
from collections import Counter

import pytest

from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.corpus.running.documents import holds_conllu, read_documents, read_sentences
from genderlens.errors import InputError
from genderlens.morphology.annotators.ready import ReadyAnnotator
from genderlens.morphology.spelling import Spelling
from genderlens.pipeline.stage import Context
from genderlens.progress import silent
from genderlens.studies.gender.steps import annotation


def conllu(*rows):
    return "".join("\t".join([*row.split(), *"_" * 10][:10]) + "\n" for row in rows) + "\n"


READY = conllu("1-2 del", "1 de de ADP", "2 el _ DET", "2.1 e", "3 ёж ёж _ _ Gender=Masc")


@pytest.fixture
def extract(tmp_path):
    def extract(*corpora, limit=None, include=None, annotated=False):
        arguments = {"include": include or ["*"] * len(corpora), "annotated": annotated}
        outcome = annotation.extract.run(
            Context({"corpus": corpora}, {"gender.max_words": limit}, arguments, tmp_path, tmp_path, 1, silent)
        )
        return outcome, (tmp_path / ("sentences.conllu" if annotated else "paragraphs.txt")).read_text("utf-8")

    return extract


def test_datasets_are_read_in_order_under_one_limit(extract, write):
    write("one/skipped.txt", "No.")
    corpora = write("one/kept.txt", "Uno dos.").parent, write("two.txt", "Tres.\nCuatro cinco.\nSeis."), write("3", "")
    outcome, text = extract(*corpora, limit=4, include=["k*.txt", "*", "*"])
    assert text == "Uno dos.\nTres.\nCuatro cinco.\n"
    assert outcome.metrics == {"documents": 2, "paragraphs": 3, "words": 5}
    assert outcome.dropped == {"files that are not corpus text": 1}
    with pytest.raises(InputError, match="3: holds no text"):
        extract(*corpora)


def test_ready_annotation_is_checked_then_patched_and_respelled(extract, write):
    outcome, text = extract(write("a.conllu", "# text = del ёж\n" + READY * 3), limit=6, annotated=True)
    assert (outcome.metrics["words"], outcome.dropped) == (6, {"empty nodes": 2})
    dropped = Counter()
    shard = ReadyAnnotator(Spelling(letters={"ё": "е"})).annotate_shard(text, dropped)
    words = [Word("de", "de", "ADP"), Word("el", "el", "DET"), Word("еж", "еж", "X|Gender=Masc")]
    assert list(shard.sentences()) == [Sentence(words, [Contraction("del", 0, 2)])] * 2
    assert dropped == {"missing lemmas, replaced by the form": 2, "missing tags, replaced by X": 2}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (conllu("1 a _ NOUN"), r"a\.conllu: this CoNLL-U has no lemmas\."),
        (conllu("1 a a"), "has no tags"),
        (READY + "Plain text.", r"a\.conllu, line 7: CoNLL-U has 10 columns"),
        (conllu("1-2 ab", "1 a a X", "2-3 bc", "2 b", "3 c"), "line 3: the range 2-3 overlaps"),
    ],
)
def test_unusable_annotation_is_refused(extract, write, content, message):
    with pytest.raises(InputError, match=message):
        extract(write("a.conllu", content), annotated=True)


def test_conllu_is_found_in_archives_and_read_once_as_text(write, tmp_path):
    write("ud/a.conllu", "# text = Del ёж\n" + READY)
    raw = write("ud/a.txt", "Del ёж")
    write("ud/b", READY)
    path = tmp_path / shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "ud")
    assert [sentence.forms for sentence in read_sentences(path, Counter())] == [["de", "el", "ёж"]] * 2
    assert [list(document) for document in read_documents(path, Counter())] == [["Del ёж"], ["del ёж"]]
    assert holds_conllu(path)
    assert not holds_conllu(raw)
