"""Whichever file of whichever checkpoint is damaged, a warning says so and the result is the same."""

import random
import shutil
import warnings
from collections import Counter
from contextlib import closing, suppress
from functools import partial

import numpy as np
import optuna
import pytest

from genderlens.corpus.conllu import Sentence, Word, format_conllu
from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.counts.tallies import WordTally
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.settings import CountSettings, SmoothingSettings
from genderlens.errors import InputWarning
from genderlens.jit import compiled
from genderlens.morphology.annotators.corpus import annotate_corpus
from genderlens.morphology.annotators.ready import ReadyAnnotator
from genderlens.morphology.shards import shard_paths
from genderlens.morphology.spelling import Spelling
from genderlens.probing.settings import ProbeSettings, SplitSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.sweep import new_journal, run_sweep
from genderlens.sharing import ALONE, Share, Unfinished
from genderlens.storage import has_checkpoint, new_checkpoint, record_hash
from genderlens.tracking.optuna_storage import VARIABLE, copy_studies

WORDS = [first + last for first in "bcdfg" for last in "aeiou"]
DAMAGE = {
    "cut": lambda data: data[: len(data) // 2],
    "changed": lambda data: data[:-9] + bytes([data[-9] ^ 1]) + data[-8:],
}
COUNTING = CountSettings(vocabulary=20)


def assert_survives(run, kept, pattern="[!.]*"):
    """Damage each file that `kept` holds in each way, in a copy, and resume from that."""
    with warnings.catch_warnings(action="error", category=InputWarning):
        whole = run(shutil.copytree(kept, kept.with_name("whole")))
    files = [path.relative_to(kept) for path in kept.rglob(pattern) if path.is_file() and path.suffix != ".lock"]
    assert files
    for name in files:
        for damage in DAMAGE.values():
            copy = shutil.copytree(kept, kept.with_name("damaged"))
            (copy / name).write_bytes(damage((copy / name).read_bytes()))
            with pytest.warns(InputWarning, match="checkpoint is damaged"):
                assert run(copy) == whole, name
            shutil.rmtree(copy)


def corpus(write, kind):
    generator = random.Random(0)
    for number in range(2):
        lines = [" ".join(generator.choices(WORDS, k=5)) for _ in range(20)]
        if kind == "text":
            path = write(f"corpus/{1970 + number}.txt", "\n".join(lines))
        else:
            path = write(f"corpus/5gram-{number}.txt", "".join(f"{line}\t{1970 + number}\t3\t1\n" for line in lines))
    return path.parent


def count(path, scratch, share=ALONE):
    counts = count_corpus(path, COUNTING, keep=(), dropped=Counter(), scratch=scratch, share=share)
    return counts.words, counts.tokens, counts.frequencies.tolist(), [m.toarray().tolist() for m in counts.positive]


def count_with_helpers(path, scratch):
    for _ in range(3):
        try:
            return count(path, scratch, Share())
        except Unfinished as stop:
            with suppress(Unfinished):
                count(path, scratch, Share(step=stop.step, numbers=stop.numbers))
    pytest.fail("the count does not end")


@pytest.mark.parametrize("method", ["smoothing", "filtering"])
def test_a_dynamic_fit(write, tmp_path, method):
    counts = count_corpus(corpus(write, "text"), COUNTING, keep=(), dropped=Counter())
    settings = SmoothingSettings(method=method, dimensions=4, steps=3, warm_up_steps=3, checkpoint_seconds=0)

    def fit(folder):
        model, curve = fit_smoothing(counts, settings, checkpoints=folder, keep_checkpoint=True)
        return model.vectors.tolist(), model.nu.tolist(), curve

    fit(tmp_path / "kept")
    assert_survives(fit, tmp_path / "kept")


@pytest.mark.parametrize(
    ("kind", "run"), [("text", count_with_helpers), ("n-grams", count_with_helpers), ("n-grams", count)]
)
def test_a_count(write, tmp_path, kind, run):
    run = partial(run, corpus(write, kind))
    run(tmp_path / "kept")
    for path in (tmp_path / "kept").rglob("*.sqlite"):  # with a vocabulary, it is not read again
        path.unlink()
    assert_survives(run, tmp_path / "kept")


@pytest.mark.parametrize(
    "damage",
    [
        DAMAGE["cut"],
        lambda data: data[:-3],
        lambda data: data.replace(b"nurse", b"purse"),
        lambda data: data.replace(b"nurse\x07", b"nurse\x08"),
        lambda data: data.replace(b"shard-0", b"shard-1"),
        lambda data: b"x" * len(data),
    ],
)
def test_a_tally_of_words(tmp_path, damage):
    with closing(WordTally(path := tmp_path / "words.sqlite")) as tally:
        tally.add_shard("shard-0", [{"nurse": 3, "he": 2}, {"nurse": 4}])
    with closing(WordTally(path)) as tally:
        assert (tally.finished, tally.most_frequent(5)) == ({"shard-0"}, ["nurse", "he"])
    path.write_bytes(damage(path.read_bytes()))
    with pytest.warns(InputWarning, match="checkpoint is damaged"), closing(WordTally(path)) as tally:
        assert (tally.finished, tally.most_frequent(5)) == (set(), [])


def test_annotation(write, tmp_path):
    sentences = [Sentence([Word(word, word, "NOUN")]) for word in WORDS]
    text = write("sentences.conllu", "".join(map(format_conllu, sentences)))

    def annotate(folder):
        totals = annotate_corpus(text, folder, partial(ReadyAnnotator, Spelling()), shard_bytes=400)
        return totals, [path.read_bytes() for path in shard_paths(folder)]

    annotate(tmp_path / "kept")
    assert_survives(annotate, tmp_path / "kept")


def test_a_sweep_and_its_search(tmp_path):
    vectors = np.random.default_rng(0).normal(size=(40, 3))
    nouns, dev = (vectors, vectors[:, 0] > 0), make_splits(40, SplitSettings(count=1))
    settings = ProbeSettings(depths=[2], widths=[4], nonlinearities=["tanh"], epochs=2, sampler="tpe", trials=1)

    def sweep(folder):
        found = run_sweep(nouns, nouns, dev, settings, checkpoints=folder)
        return found.selections, [(each.predictions.tolist(), each.losses) for each in found.trainings.values()]

    sweep(tmp_path / "kept")
    assert_survives(sweep, tmp_path / "kept")


def test_a_damaged_journal_keeps_no_other_from_being_copied(tmp_path, monkeypatch):
    folder = tmp_path / ".genderlens" / "optuna"
    with new_journal(folder / "whole.log") as storage:
        optuna.create_study(storage=storage, study_name="one").optimize(lambda trial: 1, n_trials=2)
    whole = (folder / "whole.log").read_bytes()
    (folder / "cut.log").write_bytes(whole[:-20])
    (folder / "garbled.log").write_bytes(b"\xff" * 20 + whole[20:])
    monkeypatch.setenv(VARIABLE, f"sqlite:///{tmp_path}/team.db")
    with pytest.warns(InputWarning, match="journal is damaged") as told:
        assert copy_studies(tmp_path) == 1
    assert len([each for each in told if each.category is InputWarning]) == 2


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
def test_the_cache_of_compiled_code(tmp_path, monkeypatch, pattern):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))

    def double():
        def function(number):
            return 2 * number

        function.__module__ = "genderlens.errors"
        return compiled()(function)

    assert double()(2) == 4
    (path,) = tmp_path.rglob(pattern)
    path.write_bytes(DAMAGE["cut"](path.read_bytes()))
    with pytest.warns(InputWarning, match="compiled again"):
        assert double()(2) == 4
    assert (again := double())(2) == 4 and again.stats.cache_hits


def test_a_kill_before_the_replacement_leaves_the_earlier_checkpoint_valid(tmp_path, write):
    with new_checkpoint(path := tmp_path / "state") as scratch:
        scratch.write_text("earlier")
    record_hash(path, of=write("later", "later"))
    assert has_checkpoint(path) and path.read_text() == "earlier"
