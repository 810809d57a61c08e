"""Reads the measures of bias off the dynamic model, and tests their change against chance."""

from genderlens.diachronic.counts import Counts
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.nulls import judge_change
from genderlens.diachronic.pairs import Pair, read_pairs, read_poles
from genderlens.diachronic.space import isolated_words
from genderlens.diachronic.trajectories import measure_bias
from genderlens.diachronic.wordlists import read_associations, read_occupations
from genderlens.pipeline.bias_metrics import bias_metrics, direction_curve
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome


def run(context: Context) -> Outcome:
    counts, model = Counts.load(context.input("counts")), DynamicModel.load(context.input("model"))
    trajectories, nulls = context.params["bias.trajectories"], context.params["bias.nulls"]
    result = measure_bias(
        model,
        trajectories,
        pairs=read_pairs(context.input("pairs")),
        poles=read_poles(context.input("pairs")),
        words=context.params["bias.words"],
        occupations=read_occupations(context.input("occupations")) if "occupations" in context.inputs else None,
        isolated=isolated_words(counts),
        tests=read_associations(context.input("associations")) if "associations" in context.inputs else (),
    )
    result["window"] = [nulls.window_start, nulls.window_end]
    result["nulls"] = judge_change(
        counts,
        model,
        nulls,
        pairs=[Pair(pair["male"], pair["female"]) for pair in result["pairs"] if pair["used"]],
        words=[word for word, found in result["words"].items() if found["bias"]],
        estimator=trajectories.direction,
    )
    result["baselines"] = DETAILS_FORMAT.read(context.input("baselines")) if "baselines" in context.inputs else None
    DETAILS_FORMAT.write(context.output / DETAILS, result)
    return Outcome(bias_metrics(result), direction_curve(result))
