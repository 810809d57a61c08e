"""A corpus is annotated in shards, in several processes, and resumes after a kill."""

import os
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import psutil
import pytest

from genderlens.corpus.conllu import Sentence, Word, format_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.errors import GenderlensError, InputError
from genderlens.morphology.annotators.corpus import annotate_corpus
from genderlens.morphology.annotators.ready import ReadyAnnotator
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.shards import count_words, read_shards, shard_paths
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import train_tagger
from genderlens.storage import Format
from support.study import wait_until

READY = partial(ReadyAnnotator, Spelling())
SENTENCES = [Sentence([Word(f"año{number}", "año", "NOUN"), Word(".", "_", "PUNCT")]) for number in range(40)]


@pytest.fixture
def conllu(write):
    return write("sentences.conllu", "".join(map(format_conllu, SENTENCES)))


def stored(folder):
    return {path.name: path.read_bytes() for path in shard_paths(folder)}


def test_several_processes_store_what_one_does(tmp_path, write):
    language = SyntheticLanguage(SyntheticSettings(extra_nouns=30), [])
    train_tagger(list(language.sentences(200)), TaggerSettings(), language="x")[0].save(model := tmp_path / "model")
    gold = list(language.sentences(300))
    text = write("text.txt", "".join(" ".join(token for token, _ in each.tokens()) + "\n" for each in gold))
    one, two = (
        annotate_corpus(text, tmp_path / str(count), partial(Tagger.load, model), processes=count, shard_bytes=2000)
        for count in (1, 2)
    )
    assert one == two
    assert stored(tmp_path / "1") == stored(tmp_path / "2")
    assert len(stored(tmp_path / "2")) > 4
    assert count_words(read_shards(tmp_path / "2")) == Counter(word for each in gold for word in each.words)
    assert one[0]["contractions_split"] == sum(len(each.contractions) for each in gold)


@pytest.mark.parametrize("size", [1, 30, 57, 58, 59, 60, 10_000])
def test_shards_hold_whole_sentences_wherever_the_cut_falls(conllu, tmp_path, size):
    totals, dropped = annotate_corpus(conllu, tmp_path / "shards", READY, shard_bytes=size)
    found = [each.forms for shard in read_shards(tmp_path / "shards") for each in shard.sentences()]
    assert found == [each.forms for each in SENTENCES]
    assert (totals["sentences"], totals["tokens"], dropped.total()) == (40, 80, 40)


def test_a_killed_run_leaves_no_worker_and_is_resumed(conllu, tmp_path):
    whole = annotate_corpus(conllu, tmp_path / "whole", READY, shard_bytes=300)
    script = (
        "from functools import partial; from pathlib import Path; from support.stalling import Stalling; "
        "from genderlens.morphology.annotators.corpus import annotate_corpus as annotate; "
        "annotate(Path('sentences.conllu'), Path('cut'), partial(Stalling, 'año20'), processes=2, shard_bytes=300)"
    )
    path = os.pathsep.join([str(Path(__file__).parents[1]), *sys.path])
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}) as run:
        try:
            wait_until(lambda: len(stored(tmp_path / "cut")) == len(stored(tmp_path / "whole")) - 1, "the other shards")
            workers = psutil.Process(run.pid).children()
        finally:
            run.kill()
    assert len(workers) >= 2
    wait_until(lambda: not any(map(alive, workers)), "the workers to end", seconds=60)

    steps = []
    resumed = annotate_corpus(
        conllu, tmp_path / "cut", READY, shard_bytes=300, progress=lambda *step: steps.append(step)
    )
    total = len(stored(tmp_path / "whole"))
    assert steps == [(total - 1, total), (total, total)]
    assert (resumed, stored(tmp_path / "cut")) == (whole, stored(tmp_path / "whole"))


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("build", "error", "message"),
    [
        (partial(Format("tagger", 2).read_arrays, Path("absent.npz")), InputError, r"absent\.npz: cannot be read"),
        (partial(os._exit, 9), GenderlensError, "finished shards are kept"),
    ],
)
def test_a_failing_worker_gives_one_message(conllu, tmp_path, build, error, message):
    with pytest.raises(error, match=message):
        annotate_corpus(conllu, tmp_path / "shards", build, processes=2, shard_bytes=1500)
