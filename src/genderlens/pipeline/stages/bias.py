"""Reads the gender direction and the words' trajectories off the dynamic model."""

import numpy as np

from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import read_pairs
from genderlens.diachronic.trajectories import measure_bias
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome


def run(context: Context) -> Outcome:
    result = measure_bias(
        DynamicModel.load(context.input("model")),
        context.params["bias.trajectories"],
        pairs=read_pairs(context.input("pairs")),
        words=context.params["bias.words"],
    )
    DETAILS_FORMAT.write(context.output / DETAILS, result)
    years, direction = result["years"], result["direction"]
    metrics = {
        "pairs_used": sum(pair["used"] for pair in result["pairs"]),
        "first_to_last_similarity": direction["similarity"][0],
        "fastest_year": years[np.abs(direction["derivative"]).argmax()],
        "explained_variance": float(np.mean(direction["explained_variance"])),
        "pair_agreement": float(np.mean(direction["pair_agreement"])),
    }
    curve = [{"year": year, **{key: values[t] for key, values in direction.items()}} for t, year in enumerate(years)]
    return Outcome(metrics, curve)
