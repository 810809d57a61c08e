"""Real Stanza models of the synthetic language, trained small by Stanza's own trainers."""

import hashlib
import io
import json
import shutil
import socket
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from importlib.metadata import version
from pathlib import Path

import pytest
import torch
from filelock import FileLock

from genderlens.corpus.conllu import Sentence, Word, format_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.morphology.annotators.stanza_models import quiet

LANGUAGE = "synthetic"
ODD_LEMMAS = {"banke": "banko|banka", "zutte": "_", "fiore": "fiöre"}
"""What real treebanks teach real models: alternatives, no lemma, and a spelling that the study does not use."""

_TRAINING, _FRESH = 600, 600
_CACHE = Path(__file__).parents[2] / ".pytest_cache" / "d" / "tiny-stanza"  # `--cache-clear` empties it


@cache
def treebanks():
    """The sentences that the models are trained on, and as many fresh ones."""
    sentences = list(SyntheticLanguage(SyntheticSettings(extra_nouns=40), []).sentences(_TRAINING + _FRESH))
    for sentence in sentences:
        sentence.comments.append(f"# text = {written(sentence)}")
    return sentences[:_TRAINING], sentences[_TRAINING:]


def written(sentence):
    return " ".join(token for token, _ in sentence.tokens()).replace(" .", ".")


def paragraphs(sentences, size=3):
    return [" ".join(map(written, sentences[start : start + size])) for start in range(0, len(sentences), size)]


def letters(sentences):
    return "".join(token for sentence in sentences for token, _ in sentence.tokens()).replace(" ", "")


@contextmanager
def loopback_only():
    """Give the list of hosts that are looked up. Any but loopback fails the test, before a packet leaves."""
    asked, resolve = [], socket.getaddrinfo

    def guarded(host, *arguments, **options):
        asked.append(host)
        if host != "127.0.0.1":
            pytest.fail(f"a test tried to reach {host}")
        return resolve(host, *arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", guarded)
        patch.setenv("no_proxy", "*")
        yield asked


def shared_models(tmp_path_factory):
    """Return a copy of the models. pytest's cache keeps them until this file, the treebank or a library changes."""
    recipe = Path(__file__).read_text("utf-8"), treebanks()[0], version("stanza"), version("torch")
    cached = _CACHE / hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    _CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(_CACHE / "lock"):
        if not (cached / "resources.json").exists():  # which is written last
            train(cached)
    return shutil.copytree(cached, tmp_path_factory.mktemp("stanza") / "models")


def train(folder):
    """Write a Stanza models folder. Its package `whole` has no mwt model."""
    work = folder / "work"
    work.mkdir(parents=True, exist_ok=True)
    with quiet():  # importing a trainer turns the log up, and leaving this block undoes that
        from stanza.models import lemmatizer, mwt_expander, tagger, tokenizer
        from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
        from stanza.utils.datasets import prepare_tokenizer_data

    def model(kind):
        (folder / LANGUAGE / kind).mkdir(parents=True, exist_ok=True)
        return folder / LANGUAGE / kind / "tiny.pt"

    def run(trainer, kind, **options):
        options |= {"shorthand": "xx_tiny", "save_dir": model(kind).parent, "save_name": "tiny.pt", "device": "cpu"}
        trainer.main([f"--{name}={value}" for name, value in options.items()])

    sentences = treebanks()[0]
    odd = [Sentence([Word(form, lemma, "NOUN")]) for form, lemma in ODD_LEMMAS.items()]
    text, labels, expansions = work / "text", work / "labels", work / "mwt.json"
    text.write_text("\n\n".join(paragraphs(sentences, 5)), "utf-8")
    treebank = _write_treebank(work / "train.conllu", sentences)
    files = {"train_file": treebank, "eval_file": _write_treebank(work / "dev.conllu", sentences[:20])}
    vocabulary = PretrainedWordVocab(sorted({form.lower() for sentence in sentences for form in sentence.forms}))
    vectors = torch.randn(len(vocabulary), 8, generator=torch.Generator().manual_seed(0))

    with quiet(), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        prepare_tokenizer_data.main(list(map(str, [text, treebank, "-o", labels, "-m", expansions])))
        Pretrain(vocab=vocabulary, emb=vectors).save(str(model("pretrain")))
        # fmt: off
        run(
            tokenizer, "tokenize", lang="xx", txt_file=text, label_file=labels, mwt_json_file=expansions,
            dev_txt_file=text, dev_label_file=labels, steps=120, eval_steps=1000, batch_size=8, lr0=0.03,
            emb_dim=12, hidden_dim=16, dropout=0, unit_dropout=0.02, feat_unit_dropout=0, sent_drop_prob=0,
        )
        run(
            mwt_expander, "mwt", **files, gold_file=files["eval_file"], lang="xx", num_epoch=4, batch_size=10, lr=0.03,
            emb_dim=8, hidden_dim=16, dropout=0, emb_dropout=0, max_dec_len=10,
        )
        run(
            tagger, "pos", **files, lang="xx", wordvec_pretrain_file=model("pretrain"), max_steps=120,
            eval_interval=120, batch_size=16, lr=0.02, num_layers=1, hidden_dim=24, char_hidden_dim=16, char_emb_dim=8,
            word_emb_dim=8, tag_emb_dim=8, transformed_dim=12, deep_biaff_hidden_dim=16,
            composite_deep_biaff_hidden_dim=12, dropout=0, word_dropout=0.05,
        )
        files["train_file"] = _write_treebank(work / "lemmas.conllu", sentences + odd)
        run(
            lemmatizer, "lemma", **files, num_epoch=2, batch_size=64, lr=0.02, emb_dim=16, pos_dim=16, hidden_dim=32,
            dropout=0, emb_dropout=0, pos_dropout=0, max_dec_len=15,
        )
        # fmt: on
    shutil.rmtree(work)

    kinds = ("tokenize", "mwt", "pos", "lemma")
    shutil.copyfile(model("tokenize"), model("tokenize").with_stem("whole"))
    entry = {
        kind: {path.stem: {"md5": hashlib.md5(path.read_bytes()).hexdigest()} for path in model(kind).parent.iterdir()}
        for kind in (*kinds, "pretrain")
    }
    entry["pos"]["tiny"]["dependencies"] = [{"model": "pretrain", "package": "tiny"}]
    entry["packages"] = {
        "default": dict.fromkeys(kinds, "tiny"),
        "whole": {"tokenize": "whole", "pos": "tiny", "lemma": "tiny"},
    }
    (folder / "resources.json").write_text(json.dumps({LANGUAGE: entry, "made-up": {"alias": LANGUAGE}}), "utf-8")


def _write_treebank(path, sentences):
    """Stanza's scorer wants a tree, so each word hangs from the one before."""
    lines = []
    for line in "".join(map(format_conllu, sentences)).split("\n"):
        cells = line.split("\t")
        if cells[0].isdigit():
            cells[6:8] = str(int(cells[0]) - 1), "root" if cells[0] == "1" else "dep"
        lines.append("\t".join(cells))
    path.write_text("\n".join(lines), "utf-8")
    return path
