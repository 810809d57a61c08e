import json
import shutil
import socket
import subprocess
import sys
from collections import Counter
from itertools import count, islice

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st

from genderlens.corpus.conllu import Sentence, Word, format_conllu, read_conllu
from genderlens.corpus.text import normalise
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.annotators.distillation import sample_paragraphs
from genderlens.morphology.annotators.settings import StanzaSettings
from genderlens.morphology.annotators.stanza_annotator import (
    MAX_PARAGRAPH_LETTERS,
    StanzaAnnotator,
    cut_paragraph,
    uses_gpu,
)
from genderlens.morphology.annotators.stanza_download import download_models
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.evaluation import evaluate_tagger
from genderlens.morphology.tagger.training import train_tagger
from genderlens.morphology.tokeniser import MAX_SENTENCE_TOKENS
from genderlens.pipeline.stage import Context
from genderlens.progress import silent
from genderlens.studies.gender.steps.annotation import distil_sample, fetch_stanza, score_stanza
from support.tiny_stanza import (
    LANGUAGE,
    ODD_LEMMAS,
    letters,
    loopback_only,
    paragraphs,
    shared_models,
    treebanks,
    written,
)

TRAINING, FRESH = treebanks()
CPU = StanzaSettings(device="cpu")
NEEDED = [f"{LANGUAGE}/{kind}/tiny.pt" for kind in ("lemma", "mwt", "pos", "pretrain", "tokenize")]


@pytest.fixture(scope="module", autouse=True)
def hosts():
    with loopback_only() as asked:
        yield asked


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return shared_models(tmp_path_factory)


@pytest.fixture(scope="module")
def annotator(models):
    return StanzaAnnotator(models, LANGUAGE, CPU)


@pytest.fixture
def host(server, models, monkeypatch):
    """The tiny models, served as Stanza's hosts serve theirs. The default package also lists a parser."""
    from stanza.resources.common import DEFAULT_RESOURCES_VERSION

    index = json.loads((models / "resources.json").read_bytes())
    index["url"] = server.url("{lang}/{filename}")
    index[LANGUAGE]["depparse"] = {"tiny": {"md5": "0" * 32}}
    index[LANGUAGE]["packages"]["default"]["depparse"] = "tiny"
    server.files = {path.relative_to(models).as_posix(): path.read_bytes() for path in models.rglob("*.pt")}
    server.files[f"index/resources_{DEFAULT_RESOURCES_VERSION}.json"] = json.dumps(index).encode()
    monkeypatch.setenv("STANZA_RESOURCES_URL", server.url("index"))
    monkeypatch.setenv("STANZA_MODEL_URL", index["url"])
    return server


@pytest.fixture
def context(tmp_path):
    numbers = count()

    def context(params, spelling=None, **inputs):
        (output := tmp_path / f"output-{next(numbers)}").mkdir()
        arguments = {"language": "xx", "stanza_code": LANGUAGE, "spelling": (spelling or Spelling()).model_dump()}
        paths = {role: [path] for role, path in inputs.items()}
        return Context(paths, params, arguments, output, tmp_path / "state", 1, silent)

    return context


def fetched(server):
    return sorted(path[1:] for path, _ in server.requests if path.endswith(".pt"))


def test_importing_the_annotator_loads_no_heavy_library():
    code = "import sys, genderlens.morphology.annotators.stanza_annotator; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"stanza", "torch", "requests"}.isdisjoint(loaded)


def test_annotation_is_offline_and_quiet(models, hosts, capfd, caplog, recwarn):
    hosts.clear()
    (sentence,) = StanzaAnnotator(models, "made-up", CPU).annotate([written(FRESH[0])])
    assert (sentence.forms, sentence.comments) == (FRESH[0].forms, FRESH[0].comments)
    assert (hosts, capfd.readouterr(), caplog.messages, recwarn.list) == ([], ("", ""), [], [])


def test_batches_do_not_change_the_result(models, annotator):
    small = StanzaAnnotator(models, LANGUAGE, StanzaSettings(device="cpu", batch_words=60))
    assert list(small.annotate(paragraphs(FRESH[:45]))) == list(annotator.annotate(paragraphs(FRESH[:45])))


def test_only_a_few_batches_are_read_ahead(models):
    small = StanzaAnnotator(models, LANGUAGE, StanzaSettings(device="cpu", batch_words=60))
    source = iter(paragraphs(FRESH))
    assert len(list(islice(small.annotate(source), 2))) == 2
    assert len(paragraphs(FRESH)) - len(list(source)) < 10


def test_given_words_are_kept(annotator):
    long = Sentence([Word(form) for sentence in FRESH[:140] for form in sentence.forms])
    given = [FRESH[0], Sentence(), Sentence([Word("pek"), Word("10 000"), Word("_")]), long, FRESH[1]]
    tagged = list(annotator.tag(given))
    assert len(long.words) > MAX_SENTENCE_TOKENS
    assert [(each.forms, each.contractions, each.comments) for each in tagged] == [
        (each.forms, each.contractions, each.comments) for each in given
    ]
    assert [word.lemma for word in tagged[-1].words] == [word.lemma for word in FRESH[1].words]


def test_odd_lemmas_are_mended_and_counted(models):
    annotator = StanzaAnnotator(models, LANGUAGE, CPU, Spelling(letters={"ö": "o"}))
    dropped = Counter()
    (sentence,) = annotator.tag([Sentence([Word(form) for form in [*ODD_LEMMAS, "x" * 5000]])], dropped)
    assert [word.lemma for word in sentence.words] == ["banko", "zutte", "fiore", "x" * 5000]
    assert dropped == {
        "alternative lemmas, replaced by the first": 1,
        "missing lemmas, replaced by the form": 1,
        "lemmas of very long words, replaced by the form": 1,
    }


def test_without_an_mwt_model_contractions_stay_whole(models):
    gold = [sentence for sentence in FRESH if sentence.contractions][:6]
    dropped = Counter()
    annotator = StanzaAnnotator(models, LANGUAGE, StanzaSettings(device="cpu", package="whole"))
    found = list(annotator.annotate(paragraphs(gold), dropped))
    assert [sentence.forms for sentence in found] == [[token for token, _ in each.tokens()] for each in gold]
    assert dropped == {"contractions left whole, for want of an mwt model": 6}


def test_cuts_are_counted(annotator):
    text = " ".join(form for sentence in FRESH[:330] for form in sentence.forms[1:-1])
    assert MAX_PARAGRAPH_LETTERS < len(text) < 1.3 * MAX_PARAGRAPH_LETTERS
    dropped = Counter()
    found = list(annotator.annotate([text], dropped))
    assert (dropped["long paragraphs cut"], dropped["long sentences cut"]) == (1, 1)
    assert " ".join(sentence.comments[0].removeprefix("# text = ") for sentence in found) == text


@settings(max_examples=25)
@given(st.lists(st.lists(st.sampled_from(["pek", "ku", "<UNK>", *".|_#é \n\t\u00a0\u200b\u0301"])).map("".join)))
@example(["ku " + "x" * 700 + " pek."])
def test_no_letter_is_lost(annotator, texts):
    found = list(annotator.annotate(texts))
    assert letters(found) == "".join(map(normalise, texts)).replace(" ", "")
    assert all(word.form.strip() and word.lemma.strip() for sentence in found for word in sentence.words)


@given(st.text("ab. "), st.integers(1, 12))
def test_paragraphs_are_cut_without_loss(text, limit):
    pieces = list(cut_paragraph(text, limit))
    assert "".join(pieces) == text
    assert all(0 < len(piece) <= limit for piece in pieces)


def test_paragraphs_are_cut_between_sentences_if_possible():
    assert list(cut_paragraph("A b. C d e f ghijklmnopq", 8)) == ["A b. ", "C d e f ", "ghijklmn", "opq"]


def test_the_gpu_is_used_when_present():
    assert not uses_gpu(CPU)
    assert uses_gpu(StanzaSettings()) == torch.cuda.is_available()


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_cuda_without_a_gpu_is_refused(models):
    with pytest.raises(InputError, match=r"gender\.stanza\.device is cuda.*auto or cpu"):
        StanzaAnnotator(models, LANGUAGE, StanzaSettings(device="cuda"))


@pytest.mark.parametrize("name", ["resources.json", *NEEDED])
@pytest.mark.parametrize("content", [None, b"damaged"])
def test_a_missing_or_damaged_file_names_the_download_command(models, tmp_path, capfd, caplog, name, content):
    copy = shutil.copytree(models, tmp_path / "my models")
    (copy / name).unlink()
    if content:
        (copy / name).write_bytes(content)
    with pytest.raises(InputError, match=f"`genderlens stanza download {LANGUAGE} -o '.*my models'`"):
        StanzaAnnotator(copy, LANGUAGE, CPU)
    assert (capfd.readouterr(), caplog.messages) == (("", ""), [])


def test_a_wrong_language_package_or_index_is_explained(models, write):
    with pytest.raises(InputError, match=r"language 'es'.*genderlens stanza download es .* --package gsd"):
        StanzaAnnotator(models, "es", StanzaSettings(device="cpu", package="gsd"))
    with pytest.raises(InputError, match=r"package 'gsd'.*one of: default, whole"):
        StanzaAnnotator(models, LANGUAGE, StanzaSettings(device="cpu", package="gsd"))
    with pytest.raises(InputError, match=r"resources\.json: its entry 'es' is not in Stanza's layout"):
        StanzaAnnotator(write("resources.json", '{"es": {}}').parent, "es", CPU)


def test_the_command_downloads_only_what_annotation_needs(host, tmp_path, command):
    printed = command("stanza", "download", LANGUAGE, "-o", tmp_path).out
    assert fetched(host) == NEEDED
    assert printed.startswith("5 Stanza models of synthetic")
    assert next(StanzaAnnotator(tmp_path, LANGUAGE, CPU).annotate([written(FRESH[0])])).forms == FRESH[0].forms


def test_a_package_without_mwt_downloads(host, tmp_path):
    download_models(tmp_path, "made-up", "whole")
    assert [name.split("/")[1] for name in fetched(host)] == ["lemma", "pos", "pretrain", "tokenize"]


def test_a_failed_download_is_completed_by_the_next(host, tmp_path):
    good, host.files[NEEDED[3]] = host.files[NEEDED[3]], b"damaged"
    with pytest.raises(UnavailableError, match=r"md5 for .*pretrain.*Run again"):
        download_models(tmp_path, LANGUAGE)
    host.files[NEEDED[3]] = good
    host.requests.clear()
    download_models(tmp_path, LANGUAGE)
    assert fetched(host) == [NEEDED[3]]
    assert (tmp_path / NEEDED[3]).read_bytes() == good


def test_an_unreachable_host_is_unavailable(host, tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        for variable in ("STANZA_MODEL_URL", "STANZA_RESOURCES_URL"):
            monkeypatch.setenv(variable, address)
            with pytest.raises(UnavailableError, match=f"no answer from {address}.*gender.stanza.models"):
                download_models(tmp_path, LANGUAGE)


def test_a_host_without_the_index_is_unavailable(host, tmp_path):
    index = next(name for name in host.files if name.startswith("index"))
    host.files[index] = b"<html>Please sign in</html>"
    with pytest.raises(UnavailableError, match="not JSON"):
        download_models(tmp_path, LANGUAGE)
    del host.files[index]
    with pytest.raises(UnavailableError, match="404"):
        download_models(tmp_path, LANGUAGE)


@pytest.mark.parametrize(("language", "package", "message"), [("es", "default", "'es'"), (LANGUAGE, "gsd", "'gsd'")])
def test_an_unknown_language_or_package_downloads_no_model(host, tmp_path, language, package, message):
    with pytest.raises(InputError, match=message) as caught:
        download_models(tmp_path, language, package)
    assert not isinstance(caught.value, UnavailableError)
    assert fetched(host) == []


def test_a_download_leaves_the_users_own_files_alone(host, write):
    index = write("own/resources.json", '{"es": {}}')
    with pytest.raises(InputError, match="your own models"):
        download_models(index.parent, LANGUAGE)
    with pytest.raises(InputError, match="is a file"):
        download_models(index, LANGUAGE)
    assert (index.read_text(), host.requests) == ('{"es": {}}', [])


@pytest.mark.parametrize(
    ("name", "content"),
    [("resources.json", text) for text in ("my notes", "{}", "[1]", '{"url": "my page"}')] + [(NEEDED[2], "my model")],
)
def test_a_download_replaces_no_file(host, write, tmp_path, command, name, content):
    mine = write(name, content)
    assert f"Error: {mine}: " in command("stanza", "download", LANGUAGE, "-o", tmp_path, status=2).err
    assert (mine.read_text(), fetched(host)) == (content, [])
    download_models(tmp_path, LANGUAGE, replace_damaged=True)
    assert (tmp_path / NEEDED[2]).read_bytes() == host.files[NEEDED[2]]


def test_a_download_keeps_what_the_user_added_to_stanzas_list(host, tmp_path):
    download_models(tmp_path, LANGUAGE, "whole")
    index = tmp_path / "resources.json"
    index.write_text(edited := json.dumps(json.loads(index.read_bytes()) | {"mine": {}}))
    assert len(download_models(tmp_path, LANGUAGE)) == 5
    assert index.read_text() == edited


def test_the_fetch_stage_downloads_once(host, context):
    first, second = (context({"gender.stanza.package": "default"}) for _ in range(2))
    outcome = fetch_stanza.run(first)
    shutil.rmtree(first.output)
    host.requests.clear()
    assert fetch_stanza.run(second) == outcome
    assert host.requests == []
    assert outcome.metrics == {"models": 5, "bytes": sum(len(host.files[name]) for name in NEEDED)}
    assert next(StanzaAnnotator(second.output / "models", LANGUAGE, CPU).tag(FRESH[:1])).forms == FRESH[0].forms


def test_the_score_stage_gives_table_1_on_respelled_treebanks(models, context, write):
    train, test = TRAINING[:40], FRESH[:60]
    files = {
        "train": write("train.conllu", "".join(map(format_conllu, train + test[:2])).replace("k", "ķ")),
        "test": write("test.conllu", "".join(map(format_conllu, test)).replace("u\t", "ú\t")),
    }
    spelling = Spelling(letters={"ķ": "k", "ú": "u"})
    outcome = score_stanza.run(context({"gender.stanza": CPU}, spelling, stanza=models, **files))
    known, forms = ([form for sentence in part for form in sentence.forms] for part in (train, test))
    assert outcome.metrics["training_tokens"] == len(known)
    assert outcome.metrics["lemma_tokens"] == len(forms)
    assert outcome.metrics["unseen_lemma_tokens"] == sum(form not in known for form in forms)
    for name in ("lemma", "unseen_lemma", "tag", "part_of_speech", "noun_gender"):
        assert outcome.metrics[f"{name}_accuracy"] > 0.95
    assert outcome.dropped == {"training sentences that are also test sentences": 2}


@given(sizes=st.lists(st.integers(1, 9), min_size=1, max_size=60), words=st.integers(1, 300))
def test_the_sample_keeps_pace_with_the_text(tmp_path_factory, sizes, words):
    lines = [" ".join([str(number)] * size) for number, size in enumerate(sizes)]
    text = tmp_path_factory.getbasetemp() / "paragraphs.txt"
    text.write_text("\n".join(lines) + "\n")
    sample = list(sample_paragraphs(text, words))
    assert sample == [line for line in lines if line in sample]
    share = min(1, words / sum(sizes))
    for stop in range(1, len(lines) + 1):
        taken = sum(size for line, size in zip(lines[:stop], sizes, strict=False) if line in sample)
        assert abs(taken - share * sum(sizes[:stop])) <= max(sizes)
    assert sample == lines or share < 1


def test_a_corpus_on_one_line_is_sampled_too(write):
    sample = " ".join(sample_paragraphs(write("text", " ".join(map(str, range(100_000)))), 10_000)).split()
    assert 8_000 < len(sample) < 12_000
    assert int(sample[-1]) > 80_000


def test_a_tagger_that_learns_only_from_stanza_agrees_with_the_gold(models, context, write):
    text = write("paragraphs.txt", "\n".join(paragraphs(TRAINING + FRESH[:500])) + "\n")
    given = context({"gender.stanza": StanzaSettings(device="cpu", sample_words=3000)}, stanza=models, text=text)
    outcome = distil_sample.run(given)
    sample = list(read_conllu(given.output / "sample.conllu"))
    assert [sentence.comments for sentence in sample] == [[f"# text = {written(each)}"] for each in sample]
    assert abs(sum(len(written(sentence).split()) for sentence in sample) - 3000) < 30
    assert outcome.metrics["tokens"] == sum(len(sentence.words) for sentence in sample)

    student, _ = train_tagger(sample, TaggerSettings(), language=LANGUAGE)
    gold = FRESH[500:]
    assert [sentence.forms for sentence in student.annotate(paragraphs(gold))] == [each.forms for each in gold]
    scores = evaluate_tagger(student, gold)
    assert min(scores[f"{name}_accuracy"] for name in ("lemma", "tag", "noun_gender")) > 0.97


def test_distilling_no_text_is_refused(models, context, write):
    given = context({"gender.stanza": CPU}, stanza=models, text=write("paragraphs.txt", "\n"))
    with pytest.raises(InputError, match=r"paragraphs\.txt: holds no words"):
        distil_sample.run(given)
    assert list(given.output.iterdir()) == []
