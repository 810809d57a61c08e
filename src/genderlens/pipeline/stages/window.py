"""Both experiments on one condition, with the window that each split chooses on its dev half."""

from collections import Counter

import numpy as np

from genderlens.morphology.gender import FEMININE
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._experiments import PREDICTIONS_FORMAT, accuracy_curve, ranked_nouns
from genderlens.probing.splits import load_splits
from genderlens.probing.windows import Candidate, choose_windows


def run(context: Context) -> Outcome:
    nouns = Lexicon.load(context.input("lexicon")).evaluation
    rows = {noun.word: row for row, noun in enumerate(nouns)}
    candidates = {window: _candidate(context, place, rows) for place, window in enumerate(context.arguments["windows"])}
    result = choose_windows(
        candidates,
        np.array([noun.gender == FEMININE for noun in nouns]),
        load_splits(context.input("splits"), list(rows)),
        permutations=context.params["gender.probe.permutations"],
        seed=context.params["gender.probe.seed"],
    )
    details = {
        "probe": result.probe,
        "dimension": result.dimension,
        **ranked_nouns(nouns, result.scores, top=context.params["gender.dimension.top"]),
        "splits": result.splits,
    }
    DETAILS_FORMAT.write(context.output / DETAILS, details)
    chosen = Counter(split["window"] for split in result.splits)
    metrics = {
        **result.probe,
        **{"rho_p_value" if name == "p_value" else name: value for name, value in result.dimension.items()},
        **{f"times_selected_w{window}": chosen[window] for window in candidates},
    }
    return Outcome(metrics, accuracy_curve(result.splits))


def _candidate(context: Context, place: int, rows: dict[str, int]) -> Candidate:
    _, arrays = PREDICTIONS_FORMAT.read_arrays(context.inputs["predictions"][place])
    probe, dimension = (DETAILS_FORMAT.read(context.inputs[role][place]) for role in ("probes", "dimensions"))
    scores = [{rows[word]: score for word, score in split.items()} for split in dimension["scores_by_split"]]
    return Candidate(arrays["feminine"], probe["splits"], dimension["splits"], scores)
