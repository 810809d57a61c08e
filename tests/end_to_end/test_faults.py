"""A full disk, a cut download, a wrong checksum, and a language that fails."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from support.study import call, computed, in_background, output_hashes, wait_until


def stored(root):
    paths = (*root.glob(".dvc/cache/files/**/*"), *root.glob("artifacts/*-synthetic*/**/*"), *root.glob("results/**/*"))
    return {path.relative_to(root): path.read_bytes() for path in paths if path.is_file() and path.suffix != ".tmp"}


@pytest.fixture
def small_disk(tmp_path):
    """A disk in a mount namespace of our own: its folder as seen from here, and how to run a command inside."""
    (folder := tmp_path / "disk").mkdir()
    script = 'mount -t tmpfs -o size=100m tmpfs "$0" && echo mounted && exec cat'
    if not (shutil.which("unshare") and shutil.which("nsenter")):
        pytest.skip("needs unshare and nsenter")
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs the right to mount a small disk in a namespace")
        inside = ("nsenter", f"--target={holder.pid}", "--user", "--mount", "--preserve-credentials")
        yield Path(f"/proc/{holder.pid}/root{folder}"), (*inside, "env", f"--chdir={folder}/study")


def test_a_full_disk_is_named_and_harms_nothing(finished, small_disk, tmp_path):
    disk, inside = small_disk
    root = shutil.copytree(finished.snapshot, disk / "study")
    before, hashes, log = stored(root), output_hashes(root), tmp_path / "run.log"
    endless = "--set=bias.smoothing={steps: 1000000, tolerance: 0, checkpoint_seconds: 0}"
    with in_background(
        tmp_path, *inside, "genderlens", "run", endless, "--set=bias.baselines.methods=[]", log=log
    ) as process:
        wait_until(lambda: any(root.glob(".genderlens/checkpoints/smooth-sotu/*/fit-*.npz")), "a checkpoint")

        def fill():
            with suppress(OSError), (disk / "filler").open("ab", buffering=0) as stream:
                while stream.write(bytes(1 << 20)):
                    pass
            return process.poll() is not None

        wait_until(fill, "the run to end", every=0.05)
    assert process.returncode == 1
    assert log.read_text().count("the disk is full") == 1 and "Traceback" not in log.read_text(), log.read_text()
    assert "the disk is full" in call(tmp_path, *inside, "genderlens", "run", status=1).stderr
    assert any(root.glob(".genderlens/checkpoints/smooth-sotu/*/fit-*.npz"))
    assert before.items() <= stored(root).items()

    (disk / "filler").unlink()
    shutil.copy(finished.snapshot / "params.yaml", root)
    again = call(tmp_path, *inside, "genderlens", "run")
    assert computed(again) == set()
    assert output_hashes(root) == hashes


def test_languages_whose_downloads_fail_are_named_and_the_other_goes_on(copy, server, prefect_api):
    server.files |= {"cut.txt": b"word " * 200_000, "wrong.txt": b"word"}
    server.cut_after = 70_000
    generated = {"train": ["broken"], "test": ["synthetic"], "wordlist": "synthetic", "wordlist_code": "synthetic"}
    datasets = {
        name: {
            "title": name,
            "holds": ["text"],
            "download": {"url": server.url(f"{name}.txt"), "checksum": f"md5:{0:032}"},
        }
        for name in ("cut", "wrong", "absent")
    }
    datasets["broken"] = {"title": "Broken", "holds": ["treebank"], "path": "data/broken.conllu"}
    (copy / "data/broken.conllu").write_text("1\tword\n")
    server.files["speeches.csv"] = b"year,text\n1950,we the people\nlater,we again\n"
    datasets["speeches"] = {"title": "Speeches", "holds": ["dated"], "download": {"url": server.url("speeches.csv")}}
    languages = {code: {"name": code, **generated} for code in ("aa", "bb", "cc")}
    (copy / "data/catalogue.yaml").write_text(json.dumps({"datasets": datasets, "languages": languages}))
    before = {path: own for path, own in stored(copy).items() if not re.search("dimension|lookup", str(path))}
    corpora = "--set=gender.corpora={aa: cut, bb: wrong, cc: absent, synthetic: synthetic}"
    failed = call(
        copy, "genderlens", "run", corpora, "--set=gender.dimension.top=3", "--set=bias.corpus=speeches", status=2
    )

    assert failed.stderr.count("cut.txt (the transfer was cut). Run again to resume") == 1
    assert "Warning: cc will fail" in failed.stderr
    assert failed.stderr.count("absent.txt (the server answered 404)") == 2  # the warning, and the error
    assert failed.stderr.count("wrong.txt (the checksum is md5:") == 1
    assert failed.stderr.count("speeches.csv, line 3: 'later' is not a year") == 1
    assert {"dimension-synthetic-forms-w2", "dimension-synthetic-neutral-w2"} < computed(failed)
    assert before.items() <= stored(copy).items()
    assert not any(copy.glob("artifacts/fetch-[cw]*/*"))
    (partial,) = copy.glob(".genderlens/downloads/*/partial/cut.txt")
    assert server.files["cut.txt"].startswith(partial.read_bytes()) and partial.stat().st_size > server.cut_after
