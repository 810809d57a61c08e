"""The readers of pairs, occupations and association tests."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.diachronic.pairs import GENDER_POLES, read_pair_table
from genderlens.diachronic.wordlists import read_associations, read_occupations
from genderlens.errors import InputError


@pytest.mark.parametrize(
    ("text", "poles"),
    [
        ("male\tfemale\nél\tella\nÉl\tElla\n", GENDER_POLES),
        ("My pairs\n\nnote;Feminine;Masculine\npronoun;ella;él\n", GENDER_POLES),
        ('Pairs, by me\n\n"Upper_class", Poor,\nél,ella,\n', ("upper_class", "poor")),
    ],
)
def test_the_header_of_the_pairs_names_the_poles(write, text, poles):
    assert read_pair_table(write("pairs.csv", text)) == ([("él", "ella")], poles)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_pair_table, "she,he\nwoman,man\n", "line 1: she/he is a pair, not a header"),
        (read_pair_table, "upper class,working class\nlord,servant\nking,serf\n", "line 1: is no header"),
        (read_pair_table, "id,rich,poor\n1,lord,servant\n", "line 1: no header names the columns male, female"),
        (read_pair_table, "male,female\nhe,she\nold man,old woman\n", "line 3: 'old man' is not a single word"),
        (read_pair_table, "rich,poor\n", "lists no pair"),
        (read_occupations, "year,occupation,share\n1970,nurse,97\n", "line 2: '97' is not a share"),
        (read_occupations, "year,occupation,share\n70s,nurse,0.9\n", "line 2: '70s' is not a year"),
        (read_occupations, "year,word,female\n1970,nurse,1\n1970,nurse,0\n", "line 3: 'nurse' has two shares"),
        (read_associations, '{"a":\n', "this is not valid JSON"),
        (read_associations, '{"jobs": {"x": ["a"], "y": ["b"], "a": ["c"]}}', "'jobs' has no list of words 'b'"),
        (read_associations, '{"jobs": {"x": ["a"], "y": ["A"], "a": ["c"], "b": ["d"]}}', "'a' on both sides"),
    ],
)
def test_a_bad_list_is_refused_with_its_cause(write, read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(write("list", text))


def test_shares_are_read_as_spreadsheets_write_them(write):
    text = "Census year;Occupation;Female;Male\n1970;Nurse;97,5 %;\n1980.0;nurse;0,95;\n1990;nurse;;\n"
    assert read_occupations(write("jobs.csv", text)) == {"nurse": {1970: 0.975, 1980: 0.95}}


@given(st.lists(st.sampled_from([*'\n\t,;" {}[]:1%é', "male", "female", "year,word,share\n", "1970", "rich"])))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "list.txt"
    path.write_text("".join(pieces), "utf-8")
    for read in (read_pair_table, read_occupations, read_associations):
        try:
            assert read(path)
        except InputError as error:
            assert str(error).startswith(str(path))


def test_the_published_lists_are_read(mirror):
    occupations = read_occupations(mirror / "wordlists/garg2018/occupation_percentages_gender_occ1950.csv")
    assert occupations["judge"][2007] == pytest.approx(0.3373, abs=1e-4)
    path = mirror / "wordlists/weat/WEAT.json"
    career, _, _ = read_associations(path)
    assert list(career.y) == json.loads(path.read_text())["family"]
