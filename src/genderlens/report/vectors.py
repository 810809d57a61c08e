"""The results on a user's own vectors. Each set has a `name`, and a `probe`, a `dimension` or both."""

from collections.abc import Iterator

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.report.drawing import BLUE, GREY, ORANGE, new_figure
from genderlens.report.gender_figures import scores_figure
from genderlens.report.intervals import USUAL_ALPHA, rho_interval
from genderlens.report.table import Table, with_interval
from genderlens.report.tables import most_gendered
from genderlens.storage import Json

_CONTROLS = {"linear probe": "linear_accuracy", "shuffled labels": "shuffled_accuracy"}


def vector_sentences(summary: Json) -> list[str]:
    return [
        found["sentence"].replace("In these vectors", f"In the vectors “{own['name']}”", 1)
        for own in summary.get("vectors", {}).values()
        for found in (own.get("probe"), own.get("probe", {}).get("cross_validation"), own.get("dimension"))
        if found
    ]


def vector_tables(summary: Json) -> Iterator[Table]:
    if probes := _results(summary, "probe"):
        rows = [
            {
                "vectors": name,
                "verdict": probe["verdict"],
                "nouns": probe["evaluation"]["nouns"],
                **with_interval("accuracy", probe["accuracy"], probe["interval"]),
                "majority": probe["majority"],
                **with_interval("balanced accuracy", probe["balanced_accuracy"], probe["balanced_interval"]),
                "p": probe["p_value"],
                **{column: probe[key] for column, key in _CONTROLS.items()},
            }
            for name, probe in probes
        ]
        formats = dict.fromkeys(("accuracy", "majority", "balanced accuracy", *_CONTROLS), ".1%")
        yield Table("vectors-probe", "The probe on your vectors", rows, formats | {"nouns": ",", "p": ".4f"})
    if dimensions := _results(summary, "dimension"):
        alpha = summary["settings"].get("gender.verdict.alpha", USUAL_ALPHA)
        rows = [
            {
                "vectors": name,
                "nouns": (nouns := found["evaluation"]["nouns"]),
                **with_interval("rho", found["rho"], rho_interval(found["rho"], nouns, alpha)),
                "p": found["p_value"],
                **most_gendered(found),
            }
            for name, found in dimensions
        ]
        formats = {"nouns": ",", "rho": ".2f", "p": ".2g"}
        yield Table("vectors-dimension", "The gender dimension of your vectors", rows, formats)
        rows = [{"vectors": name, **noun} for name, found in dimensions for noun in found["scores"]]
        yield Table("vectors-scores", "Each held-out noun on that dimension", rows, {"score": "+.2f"})


def vector_figures(summary: Json) -> Iterator[tuple[str, Figure]]:
    if probes := _results(summary, "probe"):
        yield "vectors-probe", _probe_figure(probes)
    if dimensions := _results(summary, "dimension"):
        yield "vectors-dimension", scores_figure({name: found["scores"] for name, found in dimensions})


def _results(summary: Json, experiment: str) -> list[tuple[str, Json]]:
    return [(own["name"], own[experiment]) for own in summary.get("vectors", {}).values() if experiment in own]


def _probe_figure(probes: list[tuple[str, Json]]) -> Figure:
    figure, (axes,) = new_figure("Gender of nouns, predicted from their vectors", size=(8, 2 + 0.6 * len(probes)))
    places = range(len(probes))
    axes.hlines(places, *zip(*(probe["balanced_interval"] for _, probe in probes), strict=True), color=BLUE)
    axes.plot([probe["balanced_accuracy"] for _, probe in probes], places, "o", color=BLUE, label="MLP, with interval")
    for (label, key), marker, colour in zip(_CONTROLS.items(), "sx", (ORANGE, GREY), strict=True):
        beside = [place + 0.2 for place in places]
        axes.plot([probe[key] for _, probe in probes], beside, marker, color=colour, label=label)
    axes.axvline(0.5, color="black", linestyle="--", linewidth=1, label="chance")
    axes.set_yticks(places, [name for name, _ in probes], parse_math=False)
    axes.set(xlim=(min(0.4, axes.get_xlim()[0]), 1.02), ylim=(len(probes) - 0.4, -0.5), xlabel="balanced accuracy")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure
