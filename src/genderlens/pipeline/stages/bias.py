"""Reads the measures of bias off the dynamic model, and tests their change against chance."""

from genderlens.diachronic.atlas import chart_words
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.nulls import judge_change
from genderlens.diachronic.pairs import read_pair_table
from genderlens.diachronic.space import isolated_words
from genderlens.diachronic.trajectories import measure_bias, used_pairs
from genderlens.diachronic.wordlists import read_associations, read_occupations
from genderlens.pipeline.bias_metrics import bias_metrics, direction_curve
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import ATLAS, DETAILS, Context, Outcome


def run(context: Context) -> Outcome:
    counts, model = Counts.load(context.input("counts")), DynamicModel.load(context.input("model"))
    trajectories, nulls = context.params["bias.trajectories"], context.params["bias.nulls"]
    pairs, poles = read_pair_table(context.input("pairs"))
    result = measure_bias(
        model,
        trajectories,
        pairs=pairs,
        poles=poles,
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
        pairs=used_pairs(result),
        words=[word for word, found in result["words"].items() if found["bias"]],
        estimator=trajectories.direction,
    )
    result["baselines"] = DETAILS_FORMAT.read(context.input("baselines")) if "baselines" in context.inputs else None
    chart_words(model, trajectories, pairs=used_pairs(result), progress=context.progress).save(context.output / ATLAS)
    DETAILS_FORMAT.write(context.output / DETAILS, result)
    return Outcome(bias_metrics(result), direction_curve(result))
