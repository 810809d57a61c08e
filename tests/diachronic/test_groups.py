"""Comparing groups and searching the vocabulary, on speeches whose truth is known."""

import numpy as np
import pytest

from genderlens.diachronic.groups import discovery
from genderlens.diachronic.groups.cautions import design_cautions, dominant_units
from genderlens.diachronic.groups.contrasts import GroupModel
from genderlens.diachronic.groups.grouping import group_documents
from genderlens.diachronic.index.metadata import Metadata
from genderlens.diachronic.settings import GroupSettings
from genderlens.diachronic.terms import parse_term
from genderlens.errors import InputError
from support.speeches import FEMALE, MALE, WORDS, YEARS, indexed, scorer_of, speeches


class Study:
    def __init__(self, frame, folder, unit="speaker", **settings):
        self.index, self.unit = indexed(frame, folder), unit
        self.metadata, self.settings = Metadata(self.index, "speeches"), GroupSettings(**{"by": "sex"} | settings)
        self.regroup(group_documents(self.metadata, self.settings, unit))

    def regroup(self, grouping):
        self.grouping = grouping
        self.scorer = scorer_of(self.index, grouping.units, groups=grouping.groups, strata=grouping.strata)
        self.model = GroupModel(self.scorer.sample, grouping, YEARS, hold_time=self.settings.hold_time)

    def compare(self, word="clerk"):
        return self.model.compare(list(self.scorer.score([(word,)])), level=0.9)

    def contrast(self, word="clerk"):
        return self.compare(word)[1][0]

    def cautions(self):
        found = design_cautions(self.index, self.metadata, self.grouping, self.index.years - YEARS[0], unit=self.unit)
        return {caution["reason"]: caution["facts"] for caution in found}

    def search(self, test):
        return discovery.search(self.scorer, self.scorer.sample, WORDS, test, fdr=0.05, level=0.9, quotes=2)


def by_sex(row):
    return 0.7 if row["sex"] == "F" else 0.3


def covers(interval, value):
    return interval["low"] < value < interval["high"]


@pytest.fixture(scope="module")
def differing(tmp_path_factory):
    return Study(speeches(by_sex, speakers=60, sentences=30), tmp_path_factory.mktemp("sex"))


def test_a_planted_difference_is_found_and_is_that_of_the_levels(differing):
    levels, (contrast,) = differing.compare()
    assert (contrast["a"], contrast["b"]) == ("F", "M") and contrast["p_value"] < 0.001 and covers(contrast, 0.8)
    assert contrast["estimate"] == pytest.approx(levels["F"]["level"] - levels["M"]["level"])
    assert all(first > second for first, second in zip(levels["F"]["curve"], levels["M"]["curve"], strict=True))
    assert contrast["change"]["p_value"] > 0.05 and levels["F"]["units"] == 30 and differing.cautions() == {}


def test_discovery_gives_that_word_with_the_contexts_and_the_sentences_behind_it(differing):
    found = differing.search(discovery.differences(differing.model))
    first = found["found"][0]
    assert found["words"] == len(WORDS) and first["word"] == "clerk"
    assert first["estimate"] == pytest.approx(differing.contrast()["estimate"])
    assert all(own["word"] in {"F": FEMALE, "M": MALE}[own["side"]] and own["part"] > 0 for own in first["contexts"])
    for sex, passages in first["passages"].items():
        behind = {own["word"] for own in first["contexts"] if own["side"] == sex}
        assert len(passages) == 2 and all(own["metadata"]["sex"] == sex and "clerk" in own["text"] for own in passages)
        assert not behind or all(behind & {*own["text"].lower().rstrip(".").split()} for own in passages)


def test_a_difference_that_grows_is_found_to_change_and_its_word_is_discovered(tmp_path):
    study = Study(
        speeches(lambda row: 0.1 + (row["sex"] == "F") * 0.8 * (row["year"] - 2000) / 7, sentences=60), tmp_path
    )
    change = study.contrast()["change"]
    assert change["p_value"] < 0.001 and abs(change["estimate"] - 1.6) < 0.4
    first = study.search(discovery.changes(study.scorer.sample, YEARS))["found"][0]
    assert first["word"] == "clerk" and first["passages"]["earlier"][-1]["year"] < first["passages"]["later"][0]["year"]


def test_a_difference_between_whole_texts_is_none_in_the_use_of_a_word(tmp_path):
    study = Study(speeches(by_sex, female_topics=by_sex, speakers=80), tmp_path)
    _, (whole,) = study.model.compare([study.scorer.whole_text()], level=0.9)
    judge = study.contrast("judge")
    assert whole["p_value"] < 0.001 and judge["unadjusted"]["low"] > 0.5 and abs(judge["estimate"]) < 0.25


def test_random_splits_of_the_units_differ_as_often_as_they_should(tmp_path):
    study, generator, p_values = Study(speeches(sentences=40), tmp_path), np.random.default_rng(0), []
    for _ in range(120):
        study.regroup(study.grouping._replace(groups=generator.permutation(40)[study.grouping.units] % 2))
        p_values += [study.contrast(word)["p_value"] for word in ("clerk", "judge", "rain")]
    assert 0.02 <= np.mean(np.less(p_values, 0.05)) <= 0.08


@pytest.mark.parametrize(
    ("lean", "control"),
    [
        (lambda row: 0.8 if row["party"] == "Left" else 0.2, "party"),
        (lambda row: (row["birth"] - 1940) / 40, "age"),
    ],
)
def test_a_difference_that_a_covariate_explains_goes_when_that_is_held_fixed(tmp_path, lean, control):
    frame = speeches(lean, speakers=80).assign(age=lambda own: 2010 - own.birth)
    if control == "age":
        frame["sex"] = np.where((frame.birth > 1960) ^ (frame.index // 4 % 5 == 0), "F", "M")
    assert Study(frame, tmp_path / "plain").contrast()["p_value"] < 0.001
    assert Study(frame, tmp_path / "held", controls=[control]).contrast()["p_value"] > 0.05


def test_a_trend_that_all_share_is_no_difference_between_an_early_group_and_a_late_one(tmp_path):
    frame = speeches(lambda row: (row["year"] - 2000) / 7, speakers=80)
    frame["sex"] = np.where((frame.year > 2003) ^ (frame.index % 8 == 0), "F", "M")
    held, loose = Study(frame, tmp_path / "held"), Study(frame, tmp_path / "loose", hold_time=False)
    assert loose.contrast()["p_value"] < 0.001 and held.contrast()["p_value"] > 0.05
    assert list(held.cautions()["confounded"]["groups"]) == ["F", "M"]
    by_year = Study(frame[frame.year.isin([2000, 2005, 2007])], tmp_path / "years", by="year")
    assert not by_year.model.holds_time and by_year.contrast()["high"] < -1


def test_one_prolific_speakers_topic_is_not_the_groups_and_is_pointed_out(tmp_path):
    frame = speeches()
    frame.loc[frame.speaker == "s0", "text"] += " She woman mother queen judge wife madam nurse linen." * 500
    study = Study(frame, tmp_path)
    (caution,) = dominant_units(study.index, study.grouping, [parse_term("judge"), parse_term("clerk")], frame.speaker)
    assert study.contrast("judge")["p_value"] > 0.05
    assert [caution["facts"][key] for key in ("term", "group", "unit")] == ["judge", "F", "s0"]


def test_more_groups_are_compared_in_twos_and_a_group_of_one_unit_is_not_tested(tmp_path):
    frame = speeches(lambda row: 0.9 if int(row["speaker"][1:]) % 3 == 0 else 0.3, speakers=60)
    frame["region"] = [["East", "north", "West"][at // 4 % 3] for at in frame.index]
    frame.loc[frame.speaker == "s1", "region"], frame.loc[frame.speaker == "s2", "region"] = "Zero", "WEST"
    study = Study(frame, tmp_path, by="region")
    found = {(own["a"], own["b"]): own["reason"] or own["p_value"] < 0.001 for own in study.compare()[1]}
    assert found == {
        **{("East", "north"): True, ("East", "West"): True, ("north", "West"): False},
        **{(name, "Zero"): "few_in_group" for name in ("East", "north", "West")},
    }
    assert study.cautions()["few_units"]["groups"] == {"Zero": 1}
    first = study.search(discovery.differences(study.model))["found"][0]
    assert (first["word"], first["a"], first["b"]) == ("clerk", "East", discovery.OTHERS)


def test_documents_that_share_a_speaker_are_pointed_out_without_a_unit(tmp_path):
    assert Study(speeches(speakers=8), tmp_path, unit=None).cautions()["no_unit"] == {"column": "speaker"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"by": "gender"}, "has no column 'gender' for --by"),
        ({"by": "house"}, "every document has the same house, 'Lower', so there is nothing to compare"),
        ({"where": {"sex": "F"}}, "every document that --where leaves has the same sex"),
        ({"by": "number"}, "the column number has 160 values, and at most 100 groups"),
        ({"by": "speaker"}, "fewer than two values of speaker have more than one speaker"),
        ({"controls": "speaker"}, "a document's sex follows from its speaker"),
        ({"controls": ["number"]}, "--control takes numbers, or at most 100 categories"),
        ({"controls": ["age"]}, "the column age has numbers, but '0,5' is not written as one"),
    ],
)
def test_columns_that_allow_no_comparison_are_refused(tmp_path, settings, message):
    frame = speeches(sentences=1).assign(house="Lower", number=[f"n{at}" for at in range(160)])
    frame["age"] = ["NA", "0,5", *range(158)]
    with pytest.raises(InputError, match=message):
        Study(frame, tmp_path, **settings)
