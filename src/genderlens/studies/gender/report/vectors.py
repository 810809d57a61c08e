"""The results on a user's own vectors. Each set has a `name`, and a `probe`, a `dimension` or both."""

from collections.abc import Iterator, Sequence
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from genderlens.probing.settings import VerdictSettings
from genderlens.report.drawing import BLUE, GREY, ORANGE, new_figure
from genderlens.report.table import NOTE, Table, with_interval
from genderlens.storage import Json
from genderlens.studies.gender.report.figures import scores_figure
from genderlens.studies.gender.report.methods import used_settings
from genderlens.studies.gender.report.names import HEADINGS, VERDICTS, why_measures_differ
from genderlens.studies.gender.report.sentences import noise_note
from genderlens.studies.gender.report.tables.embeddings import gendered_cells, rho_interval
from genderlens.studies.gender.results import OwnVectorResults, VectorProbe

_CONTROLS: dict[str, Literal["linear_accuracy", "shuffled_accuracy"]] = {
    "linear probe": "linear_accuracy",
    "shuffled labels": "shuffled_accuracy",
}


def vector_tables(sets: Sequence[OwnVectorResults], settings: Json) -> Iterator[Table]:
    """Yield the tables of the probe and of the dimension, each if any set of vectors has that result."""
    if probes := [(own["name"], own["probe"]) for own in sets if "probe" in own]:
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
        formats |= {"nouns": ",", "p": ".4f"}
        shown = ("vectors", "verdict", "nouns", "balanced accuracy", "p", "accuracy", "majority", *_CONTROLS)
        headings, legend = {"accuracy": "plain accuracy"}, why_measures_differ(probes[0][1])
        yield Table(
            "vectors-probe", "The probe on your vectors", rows, formats, (), headings, shown=shown, legend=legend
        )
    if dimensions := [(own["name"], own["dimension"]) for own in sets if "dimension" in own]:
        alpha = (used_settings(settings, VerdictSettings) or VerdictSettings()).alpha
        rows = []
        for name, found in dimensions:
            nouns = found["evaluation"]["nouns"]
            rho = with_interval("rho", found["rho"], rho_interval(found["rho"], nouns, alpha))
            listed = gendered_cells(found, noise_note(found, alpha))
            rows.append({"vectors": name, "nouns": nouns, **rho, "p": found["p_value"], **listed})
        if not any(row[NOTE] for row in rows):
            rows = [{column: cell for column, cell in row.items() if column != NOTE} for row in rows]
        formats = {"nouns": ",", "rho": "z.2f", "p": ".2g"}
        yield Table("vectors-dimension", "The gender dimension of your vectors", rows, formats)
        rows = [{"vectors": name, **noun} for name, found in dimensions for noun in found["scores"]]
        yield Table("vectors-scores", "Each held-out noun on that dimension", rows, {"score": "+z.2f"})


def vector_figures(sets: Sequence[OwnVectorResults]) -> Iterator[tuple[str, Figure]]:
    """Yield the figures of the probe and of the dimension, with the names of their files."""
    if probes := [(own["name"], own["probe"]) for own in sets if "probe" in own]:
        yield "vectors-probe", _probe_figure(probes)
    if dimensions := [(own["name"], own["dimension"]) for own in sets if "dimension" in own]:
        yield "vectors-dimension", scores_figure({name: found["scores"] for name, found in dimensions})


def _probe_figure(probes: list[tuple[str, VectorProbe]]) -> Figure:
    figure, (axes,) = new_figure("Gender of nouns, predicted from their vectors", size=(8, 2 + 0.6 * len(probes)))
    places = range(len(probes))
    axes.hlines(places, *zip(*(probe["balanced_interval"] for _, probe in probes), strict=True), color=BLUE)
    axes.plot(
        [probe["balanced_accuracy"] for _, probe in probes], places, "o", color=BLUE, label="network, with interval"
    )
    for (label, key), marker, colour in zip(_CONTROLS.items(), "sx", (ORANGE, GREY), strict=True):
        beside = [place + 0.2 for place in places]
        axes.plot([probe[key] for _, probe in probes], beside, marker, color=colour, label=HEADINGS.get(label, label))
    axes.axvline(0.5, color="black", linestyle="--", linewidth=1, label="chance")
    axes.set_yticks(places, [f"{name}\n({VERDICTS[probe['verdict']]})" for name, probe in probes], parse_math=False)
    axes.set(xlim=(min(0.4, axes.get_xlim()[0]), 1.02), ylim=(len(probes) - 0.4, -0.5), xlabel="balanced accuracy")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure
