"""A result made by hand: first with the keys of the first release alone, then with those that call for a warning."""

import pytest
from matplotlib.collections import PolyCollection

from genderlens.report.drawing import fix_layout
from genderlens.studies.bias.report.cautions import bias_warnings
from genderlens.studies.bias.report.figures.measures import bias_figures
from genderlens.studies.bias.report.sentences import direction_sentences
from genderlens.studies.bias.report.summary import upgraded
from genderlens.studies.bias.report.tables import bias_results, bias_tables
from genderlens.studies.bias.report.terms import period_name
from support.reports import report_of, svg_only

TESTED = {"direction": {"changed": {"p_value": 0.5}}, "window": None, "window_reason": "it is too short."}


@pytest.fixture
def stored():
    neighbours = [{"year": year, "words": ["arms"]} for year in (1970, 1990)]
    curves = {"bias": [-0.1, 0.0, 0.2], "bias_own_direction": [0.0, 0.1, 0.2], "similarity": [0.5, 0.8, 1.0]}
    leaders = [{"word": "arms", "count": 900, "mean": 0.1, "shift": 0.3, "bias": curves["bias"]}]
    return {
        "name": "Debates",
        "corpus": {"name": "debates", "tokens": 5000, "periods": 3, "vocabulary": 20},
        "metrics": {"first_to_last_similarity": 0.6, "fastest_year": 1970, "explained_variance": 0.8, "elbo": -1.0},
        "years": [1970, 1980, 1990],
        "direction": {
            "similarity": [0.6, 0.9, 1.0],
            "derivative": [0.03, 0.02, 0.01],
            "explained_variance": [0.8] * 3,
            "pair_agreement": [1.0] * 3,
        },
        "pairs": [
            {"male": f"m{n}", "female": f"f{n}", "male_count": 90, "female_count": 60, "used": True} for n in "abcd"
        ],
        "words": {
            "race": {"count": 700, "rare": False, **curves, "neighbours": neighbours},
            "rase": {
                "count": 0,
                "rare": True,
                "near_matches": ["race"],
                **{key: [] for key in (*curves, "neighbours")},
            },
        },
        **dict.fromkeys(("most_female", "most_male", "most_shifted"), leaders),
    }


@pytest.fixture
def bias(stored):
    return upgraded(stored)


@svg_only()
def test_a_summary_of_the_first_release_still_renders(stored, bias, tmp_path):
    summary = {"warnings": list(bias_warnings(bias)), "gender": {}, "bias": stored, "credits": [], "settings": {}}
    report_of(summary).save(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "axes of 1970 and 1990 have a cosine of 0.60" in page and "turns fastest in 1970" in page
    for text in (page, " ".join(report_of(summary).terminal().split())):
        assert "This was not checked, as the results for “Debates” come from an earlier release." in text
        assert "no test against chance" in text
    assert " band " not in page
    assert (tmp_path / "tables" / "bias-results.csv").read_text().splitlines()[1:] == [
        "race,700,-0.1,0.2,arms,arms",
        "rase,0,,,,",
    ]


def test_a_sound_result_is_warned_only_of_its_missing_word(bias):
    (warning,) = bias_warnings(bias | {"nulls": TESTED, "converged": True})
    assert warning == "Debates: 'rase' does not occur, and has no trajectory (near matches: race)."


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda bias: bias.update(converged=False), "before it converged"),
        (lambda bias: bias.update(nulls={"direction": {"changed": None}}), "no test against chance"),
        (lambda bias: bias.update(unsteady_years=[1970, 1980]), "In 2 of 3 periods (1970–1980)"),
        (lambda bias: bias["direction"].update(explained_variance=[0.3] * 3), "weak, so other pairs"),
        (lambda bias: bias["pairs"][0].update(used=False), "rests on 3 of 4 pairs (270 male and 180 female tokens)"),
        (lambda bias: bias["pairs"][1].update(cosine_without=0.5), "Leaving out mb/fb turns it by up to 60 degrees"),
        (lambda bias: bias["words"]["race"].update(rare=True), "'race' occurs only 700 times"),
        (lambda bias: bias["words"]["race"].update(patchy=True, frequencies=[0, 0, 700]), "absent from 2 of 3"),
    ],
)
def test_each_weakness_adds_a_warning(bias, spoil, message):
    bias["nulls"] = TESTED
    spoil(bias)
    added, _ = sorted(bias_warnings(bias), key=lambda warning: "rase" in warning)
    assert message in added


def test_the_poles_name_the_axis_everywhere(bias):
    bias["poles"] = ["poor", r"$\rich$"]
    assert bias_results(bias).title == r"Each word's poor–$\rich$ bias as the model estimates it; positive is $\rich$"
    tables = [table for table in bias_tables(bias) if table.rows]
    labels = [text for figure in bias_figures("Debates", bias).values() for text in figure.texts]
    assert not any(label.get_parse_math() for label in labels)
    said = [*bias_warnings(bias), *(label.get_text() for label in labels)]
    said += [text for table in tables for text in (table.title, *table.columns, *table.headings.values())]
    said += [text for answer in report_of({"bias": bias}).answers() for text in answer[:3]]
    assert [text for text in said if "male" in text or "gender" in text] == []


def test_figures_draw_the_bands_and_shade_the_chosen_window(bias):
    bias["direction"] |= {"similarity_low": [0.4, 0.8, 1.0], "similarity_high": [0.7, 0.95, 1.0]}
    axes = bias_figures("Debates", bias | {"window": [1975, 1985], "band_level": 0.8})["direction"].axes[0]
    (band,), (window,) = axes.findobj(PolyCollection), axes.patches
    assert {0.4, 0.7, 0.8, 0.95} <= set(band.get_paths()[0].vertices[:, 1])
    assert (window.get_x(), window.get_width()) == (1975, 10)
    assert [text.get_text() for text in axes.figure.legends[0].texts] == ["80% band", "1975–1985"]


def test_a_wide_band_gets_panels_of_its_own_that_hold_all_of_it(bias):
    bias["direction"] |= {"similarity": [0.94, 0.97, 1], "similarity_low": [-0.1, 0.3, 1], "similarity_high": [1] * 3}
    bias["direction"] |= {"derivative_low": [-0.2] * 3, "derivative_high": [0.3] * 3}
    curve, slope, *banded = bias_figures("Debates", bias | {"band_level": 0.9})["direction"].axes
    assert not curve.collections and not slope.collections and 0.9 < curve.get_ylim()[0] < curve.get_ylim()[1] < 1.01
    for axes in banded:
        (band,), (bottom, top) = axes.findobj(PolyCollection), axes.get_ylim()
        heights = band.get_paths()[0].vertices[:, 1]
        assert bottom < heights.min() and heights.max() < top


def test_the_census_marks_only_periods_as_significant(bias):
    latest = [{"word": word, "bias": at / 10, "share": at / 4} for at, word in enumerate(["smith", "clerk", "nurse"])]
    curves = {"correlation": [0.2, 0.9, 0.3], "p_value": [0.5, 0.01, 0.4], "relative_norm_correlation": [0.1] * 3}
    bias["occupations"] = {"reason": None, "latest": latest, **dict.fromkeys(("years", "census_years"), bias["years"])}
    bias["occupations"] |= curves
    figure = bias_figures("Debates", bias)["census"]
    keys = dict(
        zip((text.get_text() for text in figure.legends[0].texts), figure.legends[0].legend_handles, strict=True)
    )

    def marked(label):
        style = keys[label].get_marker(), keys[label].get_color()
        lines = (line for axes in figure.axes for line in axes.lines if (line.get_marker(), line.get_color()) == style)
        return [point for line in lines for point in line.get_xydata().tolist()]

    assert marked("a period with p < 0.05") == [[1980, 0.9]]
    assert marked("an occupation") == [[0, 0], [0.25, 0.1], [0.5, 0.2]]


@pytest.mark.filterwarnings("error:constrained_layout")
def test_an_association_test_that_is_never_significant_keeps_its_panel(bias):
    test = {"reason": None, "effect_size": [0.1] * 3, "p_value": [0.5] * 3}
    figure = fix_layout(bias_figures("Debates", bias | {"weat": [test | {"name": name} for name in "abc"]})["weat"])
    assert all(axes.get_position().width > 0.2 for axes in figure.axes)


@pytest.mark.parametrize(("p_value", "is_undecided"), [(0.01, False), (0.042, True), (0.2, False)])
def test_a_narrow_turn_of_the_axis_is_called_undecided(bias, p_value, is_undecided):
    nulls = TESTED | {"direction": {"changed": {"p_value": p_value}}}
    assert ("undecided" in " ".join(direction_sentences(bias | {"nulls": nulls}))) == is_undecided


def test_every_month_has_its_name():
    assert [period_name(1999 + month / 12) for month in range(13)] == [
        "1999",
        *(f"1999-{month:02}" for month in range(2, 13)),
        "2000",
    ]


def test_the_findings_give_the_extremes_of_a_word_that_moved_and_came_back(bias):
    bias["words"]["race"]["bias"] = [0.2, -0.1, 0.19]
    bias["nulls"] = TESTED | {"words": {"race": {"changed": {"p_value": 0.01}}}}
    _, words = report_of({"bias": bias}).findings()
    _, change = report_of({"bias": bias}).answers()
    assert change.answer.startswith("Perhaps: “race” moved") and "the axis was not checked" in change.certainty
    assert "“race” (from +0.20 in 1970 to -0.10 in 1980; p = 0.01) moved along the gender axis" in words


@pytest.mark.parametrize(
    ("years", "labels"),
    [
        ([1990, 1990 + 1 / 12, 1990 + 2 / 12], ["1990", "1990-02", "1990-03"]),
        ([1990, 1991, 1992], ["1990", "1991", "1992"]),
    ],
)
def test_a_short_axis_names_its_months_or_years(bias, years, labels):
    axes = bias_figures("Debates", bias | {"years": years, "words": {}})["direction"].axes[0]
    shown = [label for label in axes.get_xticklabels() if years[0] - 1e-6 < label.get_position()[0] < years[-1] + 1e-6]
    assert [label.get_text() for label in shown] == labels
