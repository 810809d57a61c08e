"""The command that a report of `genderlens bias -o` repeats."""

from genderlens.cli import build_parser
from genderlens.studies.bias.direct.command_line import command_line


def test_no_path_of_the_machine_is_repeated(tmp_path, monkeypatch):
    (here := tmp_path / "work").mkdir()
    monkeypatch.chdir(here)
    options = ["--pairs", f"{tmp_path}/pairs.tsv", "--category=jobs=/srv/ann/jobs.txt", "--weat", f"-o{here}/-out"]
    options += ["--set=bias.groups.metadata=/srv/ann/who.csv", "--set=bias.counts.last_year=1900"]
    found = command_line(build_parser().parse_args(["bias", "/srv/ann/texts", *options]))
    assert (found["corpus"], found["shortened"]) == ("texts", ["jobs.txt", "texts", "who.csv"])
    assert found["passages"] == ["--set", "bias.counts.last_year=1900", "--metadata", "who.csv"]
    assert " ".join(found["bias"]) == (
        "--category jobs=jobs.txt --pairs ../pairs.tsv --weat weat --set bias.groups.metadata=who.csv "
        "--set bias.counts.last_year=1900 --output ./-out"
    )


def test_every_option_is_repeated_and_so_is_the_search_that_groups_imply():
    arguments = build_parser().parse_args(["bias", "sotu", "--by", "party"])
    assert command_line(arguments)["bias"] == ["--by", "party", "--discover"]
    names = vars(arguments).keys() - {"handler", "corpus", "words", "json"}
    vars(arguments).update(dict.fromkeys(names, "a=b"), set=["a=b"])
    assert {f"--{name.replace('_', '-')}" for name in names} <= {*command_line(arguments)["bias"]}
