"""`genderlens annotate` and `tagger train`. UDPipe is the independent reader of CoNLL-U."""

from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ufal import udpipe

from genderlens.corpus.conllu import Contraction
from genderlens.corpus.text import normalise
from genderlens.morphology.annotators.output import annotate_text, format_annotation
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import train_tagger
from support.conllu import ARABIC, parsed, treebank

GIVEN = """\
# newdoc id = letters
# sent_id = 2
# text = Va du  cœur.
# note = kept
1\tVa\t{}\t0\troot\t0:root\tGloss=goes
2-3\tdu\t_\t_\t_\tTypo=Yes\t_\t_\t_\tSpacesAfter=\\s\\s
2\tde\t{}\t4\tcase\t4:case\t_
3\tle\t{}\t4\tdet\t4:det\t_
3.1\tva\taller\tVERB\tV\t_\t_\t_\t1:conj\tCopyOf=1
4\tcœur\t{}\t1\tobl\t1:obl\tNE=O|SpaceAfter=No
5\t.\t{}\t1\tpunct\t1:punct\t_

"""


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("taggers")
    french = parsed(
        treebank(*["Va/aller/VERB de/de/ADP le/le/DET coeur/coeur/NOUN|Gender=Masc+././PUNCT", "L'+eau"] * 9)
    )
    for sentence in french[::2]:
        sentence.contractions, sentence.comments = [Contraction("du", 1, 3)], ["# text = Va du coeur."]
    spelling = Spelling(letters={"œ": "oe", "*": ""})
    train_tagger(french, TaggerSettings(epochs=2), language="fr", spelling=spelling)[0].save(folder / "fr")
    train_tagger(parsed(treebank(*ARABIC)), TaggerSettings(epochs=2), language="ar")[0].save(folder / "ar")
    return folder


@pytest.fixture(scope="module")
def taggers(models):
    return [Tagger.load(models / name) for name in ("fr", "ar")]


def read_by_udpipe(conllu):
    """Each sentence's id, its text, and the text that its tokens and their SpaceAfter spell."""
    reader, error, found = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError(), []
    reader.setText(conllu)
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        spelled = udpipe.OutputFormat.newOutputFormat("plaintext=normalized_spaces").writeSentence(sentence)
        found.append((sentence.getSentId(), sentence.getText(), spelled.strip()))
    assert not error.occurred(), error.message
    return found


def columns(conllu, *places):
    return [" ".join(row.split("\t")[place] for place in places) for row in conllu.splitlines() if "\t" in row]


def test_running_text_gets_ids_text_and_spacing_as_it_was_written(command, write, models):
    write("in/a.xml", "<TEI><text><body><head>I</head><p>Va du cœur. L’eau * (du)</p></body></text></TEI>")
    write("in/b.png", "not text")
    out, err = command("annotate", "in", "--model", models / "fr")
    assert read_by_udpipe(out) == [("1", "Va du cœur.", "Va du cœur."), ("2", "L’eau (du)", "L’eau (du)")]
    assert columns(out, 0, 1, 2, 9)[1:5] == ["2-3 du _ _", "2 de de _", "3 le le _", "4 cœur coeur SpaceAfter=No"]
    assert columns(out, 0, 9)[-4:] == ["4-5 SpaceAfter=No", "4 _", "5 _", "6 _"]
    assert err.splitlines()[0] == "Read as running text: 1 document, 2 sentences, 11 words"
    assert "TEI (1)" in err.splitlines()[1]
    assert sorted(err.splitlines()[3:]) == [
        "Left out: 1 TEI head elements",
        "Left out: 1 files that are not corpus text",
        "Left out: 1 lone marks that the language's spelling drops",
    ]


def test_clitics_are_printed_as_the_treebank_writes_them(command, write, models):
    out = command("annotate", write("a.txt", "رأى وَالحُكُـومَةَ"), "--model", models / "ar").out
    assert columns(out, 0, 1, 2, 9) == ["1 رأى رأى _", "2 وَ و SpaceAfter=No", "3 الحُكُـومَةَ حكومة _"]


@given(st.lists(st.sampled_from([*"Vaœ’.,(# ﬁ।والكتاب\u064eـﻷ\u200c", "du", " "]), max_size=25).map("".join))
def test_the_tokens_spell_the_text_that_was_given(taggers, text):
    text = normalise(text)
    for tagger in taggers:
        dropped = Counter()
        found = read_by_udpipe("".join(format_annotation(annotate_text(tagger, [text], dropped))))
        assert all(stated == spelled for _, stated, spelled in found)
        kept = [run for run in text.split() if tagger.spelling.apply(run)]
        assert "".join(stated for _, stated, _ in found).replace(" ", "") == "".join(kept)
        assert dropped.total() == len(text.split()) - len(kept)


def test_conllu_keeps_all_but_its_lemmas_and_tags(command, write, models):
    bare = "# newpar\n" + treebank("Va+. le", text=False) + treebank("Va+. le").replace("SpaceAfter=No", "A=b")
    write("a.conllu", GIVEN.format(*["x\tSYM\tXP\tCase=Nom"] * 5) + bare)
    out, err = command("annotate", "a.conllu", "--model", models / "fr")
    analyses = ["aller\tVERB\tXP\t_", "de\tADP\tXP\t_", "le\tDET\tXP\t_", "coeur\tNOUN\tXP\tGender=Masc"]
    assert out.startswith(GIVEN.format(*analyses, ".\tPUNCT\tXP\t_") + "# newpar\n# sent_id = 3\n# text = Va. le\n")
    assert read_by_udpipe(out)[1:] == [("3", "Va. le", "Va. le"), ("4", "Va. le", "Va. le")]
    assert columns(out, 9)[-3] == "A=b|SpaceAfter=No"
    assert err == "Read as CoNLL-U: 1 document, 3 sentences, 11 words\n"
    assert command("annotate", write("again.conllu", out), "--model", models / "fr").out == out


@pytest.mark.parametrize("output", ["notes.txt", "notes.txt/model"])
def test_training_refuses_to_replace_a_users_file_before_it_reads_the_treebank(command, write, output):
    notes = write("notes.txt", "mine")
    err = command("tagger", "train", write("bad.conllu", "no treebank"), "--language=xx", "-o", output, status=2).err
    assert err.startswith(f"Error: {output}: ") and "Give -o another" in err
    assert notes.read_text() == "mine"


def test_training_replaces_an_earlier_tagger_and_learns_the_spelling(command, write):
    write("model", (Path(__file__).parent / "morphology/released/tagger-1.npz").read_bytes())
    err = command("tagger", "train", write("ar.conllu", treebank(*ARABIC)), "--language=ar", "-o", "model").err
    assert "Spelling: ٱ is written ا; marks that form no letter are dropped" in err
    assert Tagger.load(Path("model")).language == "ar"
