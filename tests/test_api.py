"""What the manual's examples leave untried."""

import io
import json

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

import genderlens
from support.handmade import dated_table
from support.own_files import YEARS, write_own_files

QUICK = {"bias.nulls.replicates": 19, "bias.trajectories.draws": 20}


@pytest.fixture(autouse=True)
def _own_files(command, tmp_path):
    write_own_files(tmp_path)


def test_a_frame_gives_what_the_command_does_with_its_file(command, write):
    frame = pd.read_csv(io.StringIO(dated_table(YEARS, shift_at=3)))
    frame.index = pd.DatetimeIndex(pd.to_datetime(frame.pop("year").astype(str), format="%Y"), name="date")
    found = genderlens.bias(frame, "clerk, nurse", settings=QUICK, cache=False)
    options = [f"--set={key}={value}" for key, value in QUICK.items()]
    printed = json.loads(command("bias", "speeches.xlsx", "--words=clerk,nurse", "--json", *options).out)
    clerk = found.trajectories.query("word == 'clerk'").drop(columns="word")
    assert clerk.to_dict("list") == {
        "year": YEARS,
        **{key: printed["words"]["clerk"][key] for key in ("mean", "low", "high")},
    }
    assert np.allclose(clerk, found.model.trajectory("clerk").to_frame())
    assert found.figures["bias"]._repr_png_().startswith(b"\x89PNG")
    assert "“nurse” lean female" in " ".join(found.findings)
    assert found.answers[0].answer in " ".join(repr(found).split())
    own = write("out/figures/bias.pdf", "mine")
    with pytest.raises(genderlens.InputError, match=r"holds figures/bias\.pdf, which"):
        found.save("out")
    assert own.read_text() == "mine"


def test_vectors_in_memory_give_what_their_file_does(tmp_path):
    settings = {"gender.dimension.method": "closed_form"}
    vectors = KeyedVectors.load_word2vec_format("cc.ca.300.vec.gz", no_header=True)
    own = genderlens.dimension(vectors, evaluation=pd.read_csv("inanimate.csv"), settings=settings)
    filed = genderlens.dimension("cc.ca.300.vec.gz", evaluation="inanimate.csv", settings=settings)
    (row,) = own.tables["vectors-dimension"].to_dict("records")
    assert 0.3 < row["rho low"] < row["rho"] == pytest.approx(filed.details["rho"]) and row["rho"] < row["rho high"]
    (tmp_path / "wide.csv").write_bytes((tmp_path / "inanimate.csv").read_text().encode("utf-32-le"))
    stated = genderlens.dimension(vectors, evaluation="wide.csv", settings=settings, encoding="utf-32-le")
    assert stated.details["rho"] == own.details["rho"]
    assert "in closed form" in own.methods and "perceptron" not in own.methods
    assert own.save("saved").is_file()
    assert genderlens.load_results("saved").findings == own.findings
    (edited := tmp_path / "saved/tables/vectors-scores.csv").write_text("mine")
    with pytest.raises(genderlens.InputError, match=r"holds tables/vectors-scores\.csv, which"):
        own.save("saved")
    assert edited.read_text() == "mine"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: genderlens.bias([(1990, "text")], ["a"]), "corpus cannot be a list. Give a path, or a pandas"),
        (lambda: genderlens.bias(pd.DataFrame({"when": [1]}), ["a"]), "no header names the columns year, text"),
        (lambda: genderlens.bias("speeches.xlsx", ["a"], settings={"bias.counts.windw": 2}), "Did you mean window"),
        (lambda: genderlens.load_results("."), "holds no results"),
    ],
)
def test_bad_input_is_an_input_error(call, cause):
    with pytest.raises(genderlens.InputError, match=cause):
        call()


def test_everything_exported_is_documented():
    assert [name for name in genderlens.__all__ if not getattr(genderlens, name).__doc__] == []
