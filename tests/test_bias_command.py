"""`genderlens bias`, on tiny corpora in which `clerk` changes sides."""

import json
import os
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest

import genderlens
from genderlens.cli import main
from genderlens.diachronic.pairs import Pair
from genderlens.report.folder import HIDDEN
from genderlens.studies.bias.direct import cache as fit_cache
from genderlens.studies.bias.direct.output import output_names
from support.forms import delimited
from support.handmade import dated_table
from support.study import mlflow_runs, new_workspace

YEARS = list(range(2000, 2006))
QUICK = ("--set=bias.nulls.replicates=19", "--set=bias.trajectories={draws: 20, top: 1}")
ROUGH = "--set=bias.smoothing={warm_up_steps: 5, steps: 5}"
"""For tests that look at no number of the fit."""


@pytest.fixture
def bias(command):
    """Gives the JSON result, or None after a refusal, and standard error."""
    Path("corpus.csv").write_text(dated_table(YEARS, shift_at=3))

    def bias(*arguments, corpus="corpus.csv", words="clerk", status=0):
        out, err = command("bias", corpus, "--words", words, "--json", *QUICK, *arguments, status=status)
        return json.loads(out, parse_constant=pytest.fail) if out else None, err

    return bias


def append(text):
    with Path("corpus.csv").open("a") as stream:
        stream.write(text)


def test_a_planted_shift_is_found_and_dated(bias, capsys):
    result, err = bias(words="Clerk, nurse,engineer,clerks")
    clerk, nurse, engineer, missing = result["words"].values()
    assert (result["years"], clerk["shift_year"]) == (YEARS, 2003)
    assert max(clerk["high"][0], *engineer["high"]) < 0 < min(clerk["low"][-1], *nurse["low"])
    assert (np.less(clerk["low"], clerk["mean"]) & np.less(clerk["mean"], clerk["high"])).all()
    assert (missing["mean"], missing["low"], missing["high"]) == ([], [], [])
    assert "'clerks' does not occur, and has no trajectory (near matches: clerk)" in err
    assert main(["bias", "corpus.csv", "--words=clerk", QUICK[0]]) == 0
    assert f"{clerk['mean'][-1]:+.2f}" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("table", "arguments", "cause"),
    [
        (
            dated_table(YEARS, shift_at=3).replace("clerk", "clerks"),
            (),
            "'clerk' does not occur (near matches: clerks)",
        ),
        (dated_table(YEARS, shift_at=3).replace("clerk", "") + "2000,clerk", (), "'clerk' never stands beside"),
        (dated_table([2000, "soon"], shift_at=1), (), "corpus.csv, line 42: 'soon'"),
        (dated_table([2000], shift_at=1), (), "a single period, 2000"),
        (dated_table(YEARS, shift_at=3), ("--set=bias.counts.first_year=2005",), "a single period, 2005"),
        (dated_table(YEARS, shift_at=3, pairs=[Pair("he", "she")]), (), "1 of the 19 gender pairs have both words"),
        ("year,text\n", (), "corpus.csv"),
        ("", ("--set=bias.smoothing.dimension=3",), "bias.smoothing.dimension"),
        ("", ("--set=bias.counts.vocabulary=3",), "bias.counts.vocabulary"),
        ("", ("--words=catch 22",), "'catch 22' is no word of letters"),
        ("", ("--weat=tests.json",), "tests.json: no such file"),
        ("", ("--set=bias.smoothing.dimensions=10000",), "800 MB of memory"),
        ("", ("--set=bias.counts.last_year=19940000",), "last_year is 19940000"),
        (dated_table(YEARS, shift_at=3), ("--set=bias.counts.window=1000000",), "up to 37,748 GB of memory"),
        ("", ("-o", "corpus.csv"), "corpus.csv: cannot be written to as a folder"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_input_gets_one_message_before_any_fit(bias, table, arguments, cause):
    Path("corpus.csv").write_text(table)
    result, err = bias(*arguments, status=2)
    assert result is None
    assert err.startswith("Error: ") and err.count("\n") == 1
    assert cause in err


def test_other_words_reuse_the_fit_until_the_corpus_or_a_setting_changes(bias, monkeypatch):
    append("2001,rain hail sleet rain hail\n2004,she quilt ward\n")
    small = ("--set=bias.counts.vocabulary=20", ROUGH)
    first, err = bias(*small)
    assert "Fitting" in err
    assert all("Reusing" in bias(*small, words=words)[1] for words in ("nurse,hail", "nurse,unheard"))
    rare, err = bias(*small, words="quilt")
    assert "Fitting" in err and "'quilt' occurs only 1 time" in err
    assert len(rare["words"]["quilt"]["mean"]) == len(YEARS)
    assert bias(*small)[0] == first

    for model in Path("cache").rglob("model.npz"):
        model.write_bytes(b"cut short")
    again, err = bias(*small)
    assert again == first and "damaged, so it is dropped" in err
    assert "Fitting" in bias(*small, "--method=point")[1]
    append("2005,rain wind\n")
    monkeypatch.setattr(fit_cache, "MOST_BYTES", 1)
    assert "Fitting" in bias(*small)[1]
    assert len(list(Path("cache").rglob("model.npz"))) == 1


@pytest.mark.parametrize("key", ["bias.trajectories.draws", "bias.nulls.replicates"])
def test_measures_that_memory_cannot_hold_are_refused_before_the_fit(bias, monkeypatch, key):
    monkeypatch.setattr("genderlens.memory.memory_room", lambda: 10**9)
    _, err = bias(f"--set={key}=10000000", status=2)
    assert err.startswith("Error: ") and f"GB of memory, and this process can have 1.0 GB. Lower {key}." in err


def test_memory_that_runs_out_after_all_gives_one_message(bias, monkeypatch):
    monkeypatch.setattr("genderlens.diachronic.inference.joint.random_vectors", lambda *_: np.empty(2**58, np.uint8))
    assert "Error: memory ran out (Unable to allocate 256. PiB" in bias(status=2)[1]


def test_limits_beyond_the_corpus_change_nothing(bias):
    generous = "--set=bias.counts={vocabulary: 1000000, last_year: 99999}"
    assert bias(ROUGH, generous)[0]["words"] == bias(ROUGH)[0]["words"]


@pytest.mark.parametrize("name", ["tables/pairs.csv", "figures/bias.pdf"])
def test_a_users_file_in_the_output_folder_is_refused_before_the_fit(bias, write, name):
    own = write(name, "male,female\nhe,she\nman,woman\n")
    _, err = bias("--pairs", name, "-o", ".", status=2)
    assert err.startswith(f"Error: .: holds {name}, which genderlens did not write")
    assert own.read_text() == "male,female\nhe,she\nman,woman\n"


def test_checkpoint_seconds_changes_no_result_and_all_files_are_foreseen(bias, write):
    jobs = ["engineer", "steel", "bridge", "nurse", "ward", "linen"]
    write("jobs.csv", "year,occupation,share\n" + "".join(f"2000,{job},{at // 3}\n" for at, job in enumerate(jobs)))
    write("tests.json", json.dumps({"work": {"x": jobs[:3], "y": jobs[3:], "a": ["he", "man"], "b": ["she", "woman"]}}))
    options = (ROUGH, "--occupations=jobs.csv", "--weat=tests.json", "-o", "out")

    def stored():
        return {
            path.relative_to("out").as_posix(): path.read_bytes()
            for path in Path("out").rglob("*.*")
            if HIDDEN not in path.parts
        }

    bias(*options)
    first = stored()
    assert {"tables/census.csv", "figures/weat.pdf"} < first.keys() <= {*output_names(["occupations", "associations"])}
    result, _ = bias(*options, "--no-cache", "--set=bias.smoothing.checkpoint_seconds=7")
    changed = {name for name, content in stored().items() if content != first[name]}
    assert changed == {"bias.json", "report.html", "tables/settings.csv", "tables/settings.tex"}  # they list settings
    assert result["settings"]["bias.smoothing.checkpoint_seconds"] == 7
    assert "checkpoint_seconds" not in genderlens.load_model("out").model.fit["settings"]
    assert "Reusing" in bias(*options[:3], "--set=bias.smoothing.checkpoint_seconds=7")[1]


def test_a_pipe_is_read_and_nothing_is_kept_on_request(bias):
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_text, args=[Path("corpus.csv").read_text()], daemon=True).start()
    assert bias("--no-cache", ROUGH, corpus="pipe")[0]["years"] == YEARS
    assert not Path("cache/genderlens").exists()


def test_a_cache_that_cannot_be_written_only_costs_a_warning(bias):
    Path("cache").touch()
    result, err = bias(ROUGH)
    assert result["years"] == YEARS
    assert "nothing of this call will be kept" in err


@pytest.mark.parametrize("method", ["smoothing", "filtering", "point"])
def test_gaps_and_absent_words_give_no_nan_and_no_zero_vector(bias, method):
    append("1990,1 2 3\n2008,snow\n2011,rain wind internet cloud\n")
    result, _ = bias(f"--method={method}", words="clerk,internet")
    assert result["years"] == [*YEARS, 2008, 2011]
    assert np.count_nonzero(result["words"]["clerk"]["mean"]) == len(YEARS) + 2
    late = result["words"]["internet"]
    assert np.count_nonzero(late["mean"]) == len(YEARS) + 2
    assert late["rare"] and late["patchy"]


def test_a_folder_from_one_year_is_read_by_month(bias, write):
    for number, row in enumerate(dated_table(["2020-01", "2020-04", "2020-07"], shift_at=1).splitlines()[1:]):
        date, text = row.split(",")
        write(f"letters/{date}-15_{number}.txt", text)
    result, _ = bias(corpus="letters")
    assert result["years"] == [2020, 2020.25, 2020.5]
    assert result["words"]["clerk"]["mean"][0] < 0 < result["words"]["clerk"]["mean"][-1]
    assert "lies in the corpus" in bias("-o", "letters/out", corpus="letters", status=2)[1]


def test_a_saved_model_keeps_its_own_axis_for_the_command_and_for_python(bias, write):
    pairs = [Pair("rico", "pobre"), Pair("señor", "criado")]
    Path("corpus.csv").write_text(dated_table(YEARS, shift_at=3, pairs=pairs), "utf-8")
    write("class.csv", "Rich;Poor\nrico;pobre\nSeñor;criado\n")
    notes = write("out/tables/notes.csv", "mine")
    result, _ = bias("--pairs=class.csv", "-o", "out")
    clerk = result["words"]["clerk"]
    assert result["poles"] == ["rich", "poor"]
    assert clerk["mean"][0] < 0 < clerk["mean"][-1]
    assert notes.read_text() == "mine"
    assert Path("out/figures/bias.png").is_file() and Path("out/tables/trajectories.csv").is_file()

    again, _ = bias(corpus="out")
    assert (again["poles"], again["words"]["clerk"]) == (result["poles"], clerk | {"change": None})
    assert genderlens.load_model("out").trajectory("clerk").low.tolist() == clerk["low"]
    assert "is fitted already" in bias("--method=point", corpus="out/model.npz", status=2)[1]
    write("theirs/model.npz", "not ours")
    assert "did not write" in bias("-o", "theirs", status=2)[1]


def test_a_workspace_lends_its_catalogue_and_logs_each_result_once(bias, tmp_path, write, server):
    new_workspace(tmp_path)
    jobs = ["engineer", "steel", "bridge", "nurse", "ward", "linen"]
    write("jobs.csv", "year,occupation,share\n" + "".join(f"2000,{job},{at // 3}\n" for at, job in enumerate(jobs)))
    write("tests.json", json.dumps({"work": {"x": jobs[:3], "y": jobs[3:], "a": ["he", "man"], "b": ["she", "woman"]}}))
    server.files["letters.csv"] = Path("corpus.csv").read_bytes()
    entry = {"title": "Old Letters", "holds": ["dated"], "download": {"url": server.url("letters.csv")}}
    write("data/catalogue.yaml", json.dumps({"datasets": {"letters": entry}}))

    for name in ("letters", "old letters"):
        result, _ = bias("--occupations=jobs.csv", "--weat=tests.json", corpus=name)
    (run,) = mlflow_runs(tmp_path)
    assert (run.data.tags["kind"], run.data.params["corpus"]) == ("dynamic-bias", "letters")
    assert run.data.metrics["census_correlation"] == result["occupations"]["correlation"][-1] > 0.9
    assert run.data.metrics["weat1_work_p_value"] == 1 / 20
    assert not Path("cache/genderlens").exists()
    assert "name one of un-debates" in bias(corpus="leters", status=2)[1]


def test_what_was_read_is_said_again_when_the_fit_is_reused(bias):
    rows = [row.split(",") for row in dated_table(YEARS, shift_at=3).splitlines()[1:]]
    rows = [(f"4/3/{year[2:]}", f"<p>{text.replace('clerk', 'KADIN-İşçi')}</p>", "a") for year, text in rows]
    rows += [("4/3/01", "he " * 10_922 + "a", "a"), ("4/3/68", "she", "a")]
    Path("corpus.csv").write_text(delimited([("Gün", "Metin", "Yazar"), *rows]))
    options = ("--date-column=gün", "--text-column=metin", "--date-format=%d/%m/%y", "--language=tr", ROUGH)
    _, err = bias(*options, words="KADIN-İŞÇİ", status=2)
    assert f"corpus.csv, line {len(rows) + 1}: the year 2068 lies far from the others, 2000 to 2005" in err
    assert "with --set bias.counts.last_year=2005" in err
    for action in ("Fitting", "Reusing"):
        result, err = bias(*options, "--set=bias.counts.last_year=2005", words="KADIN-İŞÇİ")
        assert result["words"]["kadın-işçi"]["count"] == sum(text.count("KADIN") for _, text, _ in rows)
        said = " ".join(err.split())
        assert (
            "Files CSV or TSV (1) Encoding UTF-8 Text from the column metin Dates from gün Other columns yazar" in said
        )
        assert (action in err, err.count("Excel's limit"), "Excel's limit" in result["warnings"][0]) == (True, 1, True)
        assert result["corpus"]["read"]["documents"] == len(rows)
        assert result["corpus"]["dropped"] == {"HTML tags": 2 * len(rows) - 4, "documents outside the years": 1}


def test_a_report_on_other_terms_reuses_what_they_do_not_change_and_is_the_same(bias):
    def report(folder):
        bias(ROUGH, "-o", folder, words="nurse,nurse|ward")
        files = (path for path in Path(folder).rglob("*.*") if HIDDEN not in path.parts)
        return {path.relative_to(folder): path.read_bytes() for path in files}

    bias(ROUGH, "-o", "first", words="clerk,steel|bridge")
    kept = set(Path("cache").rglob("parts/*/files"))
    reused = report("second")
    assert len(kept) == 4 and set(Path("cache").rglob("parts/*/files")) == kept
    shutil.rmtree("cache/genderlens/parts")
    Path("cache/genderlens/parts").touch()  # so nothing can be kept
    shutil.rmtree("second")  # the explorer's commands name the folder
    assert report("second") == reused
