"""Scores each method of fitting on periods that it has not seen."""

from genderlens.diachronic.baselines import compare_baselines
from genderlens.diachronic.counts import Counts
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome


def run(context: Context) -> Outcome:
    result = compare_baselines(
        Counts.load(context.input("counts")),
        context.params["bias.smoothing"],
        context.params["bias.baselines"],
        threads=context.threads,
        progress=context.progress,
    )
    DETAILS_FORMAT.write(context.output / DETAILS, result)
    return Outcome({f"held_out_{method}": value for method, value in result["likelihood"].items()})
