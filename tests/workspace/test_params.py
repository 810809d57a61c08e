from pathlib import Path

import pytest

from genderlens.config.params_file import parse_assignments
from genderlens.errors import InputError
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params
from support.study import PROFILES, Params, new_workspace


@pytest.fixture
def workspace(tmp_path):
    return new_workspace(tmp_path)


def edit(workspace, *assignments, profile=None):
    return edited_params(workspace, Request(profile, None, parse_assignments(assignments)))


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("gender.probe.epoch=5", r"gender\.probe\.epoch is not a known key\. Did you mean epochs\?"),
        ("gendr.probe.epochs=5", r"gendr is not a known key\. Did you mean gender\?.*gendr\.probe\.epochs"),
        ("gender.probe.epochs=many", r"gender\.probe\.epochs cannot be 'many': .*integer"),
        ("gender.probe.epochs=true", r"gender\.probe\.epochs cannot be True"),
        ("gender.probe.epochs=2.5", r"gender\.probe\.epochs cannot be 2\.5"),
        ("gender.probe.epochs=0", r"gender\.probe\.epochs cannot be 0: .*greater than 0"),
        ("gender.probe.epochs=", r"gender\.probe\.epochs cannot be None"),
        ("gender.probe.epochs.x=1", r"gender\.probe\.epochs is not a group"),
        ("gender.probe=3", r"gender\.probe cannot be 3: it is a group of keys"),
        ("gender.probe.learning_rate=.nan", r"gender\.probe\.learning_rate cannot be nan"),
        ("gender.probe.depths=[]", r"gender\.probe\.depths cannot be \[\]"),
        ("gender.probe.depths=[2, 2]", r"gender\.probe\.depths .*2 is listed twice"),
        ("gender.probe.depths=[2", r"gender\.probe\.depths: .* not a YAML value"),
        ("gender.verdict={permutations: 199, alpha: 0.01}", r"none of 5 tests .*permutations to 499 or more"),
        ("gender.conditions=[stems]", r"gender\.conditions cannot be 'stems'"),
        ("gender.corpora={xx: eltec-es}", r"gender\.corpora\.xx names no known language"),
        ("gender.corpora={es: [eltec-es, weat]}", r"gender\.corpora\.es cannot be 'weat': it is no text dataset"),
        ("gender.corpora={es: [eltec-es, eltec-es]}", r"gender\.corpora\.es cannot be .*listed twice"),
        ("gender.corpora={es: [a;b]}", r"gender\.corpora\.es cannot be 'a;b': it must match"),
        ("gender.corpora={es: []}", r"gender\.corpora\.es cannot be \[\]"),
        ("gender.corpora={es: 3}", r"gender\.corpora\.es cannot be 3"),
        ("gender.annotator=conllu", r"gender\.annotator cannot be 'conllu'"),
        ("bias.corpus=eltec-fr", r"bias\.corpus cannot be 'eltec-fr': it is no dated dataset"),
        ("bias.corpus=a; touch b", r"bias\.corpus cannot be 'a; touch b'"),
        ("bias.words=[catch 22]", r"bias\.words .*no word of letters"),
        ("bias.counts.first_year=2030", r"bias\.counts .*first_year to last_year"),
        ("bias.occupations=weat", r"bias\.occupations cannot be 'weat': it is no occupations dataset"),
        ("bias.associations=sotu", r"bias\.associations cannot be 'sotu'"),
        ("bias.nulls.window_end=1900", r"bias\.nulls .*window_end must come after"),
        ("bias.others={weat: {}}", r"bias\.others\.weat cannot be 'weat': it is no dated dataset"),
        ("bias.others={un-debates: {}}", r"bias\.others\.un-debates is also the main corpus"),
        ("bias.others={a;b: {}}", r"bias\.others\.a;b cannot be 'a;b': it must match"),
        ("bias.others.sotu.count.window=2", r"bias\.others\.sotu\.count is not a known key\. Did you mean counts"),
        ("bias.others.sotu.counts.windo=2", r"bias\.others\.sotu\.counts\.windo is not a known key\. Did you mean"),
        ("bias.others.sotu.smoothing.steps=0", r"bias\.others\.sotu\.smoothing\.steps cannot be 0"),
        ("bias.others.sotu.counts.last_year=1900", r"bias\.others\.sotu\.counts .*first_year to last_year"),
        ("profile=embedded", "--profile"),
        ("cores", "is not KEY=VALUE"),
    ],
)
def test_a_bad_setting_is_refused_by_its_key(workspace, assignment, message):
    with pytest.raises(InputError, match=message):
        edit(workspace, assignment)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("gender:\n  probe:\n    epochs: -1\n", r"params\.yaml, line 3: gender\.probe\.epochs cannot be -1"),
        ("cores: 1\nbais: {}\n", "line 2: bais is not a known key"),
        ("cores: 1\ncores: 2\n", "line 2: this is not valid YAML .*duplicate key"),
        (
            "bias:\n  others:\n    sotu:\n      nulls: {replicates: 1}\n",
            r"line 4: bias\.others\.sotu\.nulls\.replicates",
        ),
        ("version: 2\n", "line 1: version cannot be 2"),
        ("", "holds no"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(write, tmp_path, content, message):
    write("params.yaml", content)
    with pytest.raises(InputError, match=message):
        edit(open_workspace(tmp_path))


def test_values_are_yaml_1_2_as_dvc_reads_them(workspace):
    from dvc.utils.serialize import load_yaml

    edit(workspace, "gender.probe.learning_rate=1e-5", "bias.words=[no, On]").save()
    params, by_dvc = workspace.params_file().validated(), load_yaml(workspace.root / "params.yaml")
    assert params.gender.probe.learning_rate == by_dvc["gender"]["probe"]["learning_rate"] == 1e-5
    assert (params.bias.words, by_dvc["bias"]["words"]) == (["no", "on"], ["no", "On"])


def test_an_edit_keeps_comments_fills_in_defaults_and_says_what_changed(write, tmp_path):
    path = write("params.yaml", "# mine\ncores: 1  # a small laptop\ngender:\n  probe: {seed: 7}\n")
    changes = edit(open_workspace(tmp_path), "cores=3", "gender.probe={epochs: 9}").save()
    assert changes[:2] == ["cores: 1 -> 3", "gender.probe.epochs: (absent) -> 9"]
    assert "# mine" in path.read_text()
    assert "# a small laptop" in path.read_text()
    file = open_workspace(tmp_path).params_file()
    assert (file.get("gender.probe.seed"), file.get("bias.counts.window")) == (7, 4)
    assert file.save() == []


def test_a_profile_touches_only_its_own_keys(workspace):
    edit(workspace, "gender.probe.epochs=9").save()
    before = (workspace.root / "params.yaml").read_text()
    changes = edit(workspace, profile="embedded").save()
    assert PROFILES["embedded"].keys() == PROFILES["quick"].keys()
    assert {change.partition(":")[0] for change in changes} == {
        key for key, value in PROFILES["embedded"].items() if value != PROFILES["quick"][key]
    }
    edit(workspace, profile="quick").save()
    assert (workspace.root / "params.yaml").read_text().replace(
        "{es: eltec-es}", "\n    es: eltec-es"
    ).split() == before.split()


@pytest.mark.parametrize("profile", ["quick", "embedded"])
def test_a_small_profile_leaves_ones_own_windows_and_word_limit(workspace, profile):
    edit(workspace, "gender.windows=[2, 5, 10]", "gender.max_words=null").save()
    gender = edit(workspace, profile=profile).validated().gender
    assert (gender.windows, gender.max_words) == ([2, 5, 10], None)


def test_leaving_a_profile_undoes_it_except_for_ones_own_edits(workspace):
    quick = edit(workspace).validated()
    edit(workspace, profile="paper").save()
    assert edit(workspace).validated().gender.windows == [2, 5, 10]
    assert edit(workspace, profile="quick").validated() == quick
    assert edit(workspace, profile="multilingual").validated().gender.skipgram.bit_exact
    edit(workspace, "gender.windows=[3]").save()
    gender = edit(workspace, profile="quick").validated().gender
    assert (gender.windows, gender.max_words, gender.full_treebanks) == ([3], 3_000_000, False)


def test_the_settings_of_the_first_release_still_hold(write, tmp_path):
    write("params.yaml", (Path(__file__).parent / "released_params.yaml").read_bytes())
    file = edit(open_workspace(tmp_path))
    assert file.validated().gender.corpora == {"es": "eltec-es"}
    assert 'gender.annotator: (absent) -> "builtin"' in file.save()


@pytest.mark.parametrize("profile", PROFILES)
def test_each_profile_applies_to_the_settings_of_the_first_release(write, tmp_path, profile):
    write("params.yaml", (Path(__file__).parent / "released_params.yaml").read_bytes())
    assert edit(open_workspace(tmp_path)).validated().bias.word_lists == {}
    edit(open_workspace(tmp_path), "bias.nulls.seed=3", profile=profile).save()
    file = open_workspace(tmp_path).params_file()
    assert {key: file.get(key) for key in PROFILES[profile]} == PROFILES[profile]
    assert file.validated().bias.nulls.seed == 3


def test_a_further_corpus_takes_the_main_settings_except_for_its_own(workspace):
    assignments = ("bias.others.sotu.counts.period_years=20", "bias.counts.window=2")
    bias = edit(workspace, *assignments, profile="multilingual").validated().bias
    counts = bias.of("sotu").counts
    assert (counts.period_years, counts.vocabulary, counts.window) == (20, 2000, 2)
    assert bias.of("un-debates").counts == bias.counts
    assert edit(workspace, profile="multilingual").validated().bias.of("sotu").counts.period_years == 5


def test_a_further_corpus_keeps_its_own_periods_and_columns(workspace):
    assignments = ("bias.counts.period_months=6", "bias.counts.date_column=when", "bias.others.google-books={}")
    bias = edit(workspace, *assignments, profile="multilingual").validated().bias
    own, inherited = (bias.of(corpus).counts for corpus in ("sotu", "google-books"))
    assert (own.period_years, own.period_months, inherited.period_months) == (5, None, 6)
    assert own.date_column is inherited.date_column is None


def test_the_defaults_are_the_quick_profile_without_its_further_data():
    differing = {key for key, value in PROFILES["quick"].items() if Params().at(key) != value}
    assert differing == {"bias.occupations", "bias.associations", "bias.ratings", "bias.others"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("datasets:\n  a;b: {title: A, holds: [text], path: a}\n", "line 2: datasets.a;b cannot be"),
        ("datasets:\n  a:\n    title: A\n    holds: [text]\n", "line 2: datasets.a .*either a path"),
        ("datasets:\n  a:\n    title: A\n    holds: [text]\n    pth: a\n", "line 5: .*Did you mean path"),
        ("datasets:\n  a: {title: A, holds: [text], path: '${x}'}\n", "template"),
        (
            "languages:\n  xx: {name: X, train: [synthetic], test: [synthetic], wordlist: synthetic,\n"
            "    wordlist_code: x, nouns: {stress_accent: true}}\n",
            "line 3: .*Did you mean stress_accents",
        ),
        (
            "languages:\n  xx: {name: X, train: [no], test: [no], wordlist: northeuralex, wordlist_code: x}\n",
            "xx.train",
        ),
    ],
)
def test_a_bad_catalogue_entry_is_refused(workspace, write, content, message):
    write("data/catalogue.yaml", content)
    with pytest.raises(InputError, match=message):
        edit(workspace)
