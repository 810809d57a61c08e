"""The stages of the gender study that embed one language and probe it."""

from collections.abc import Mapping
from itertools import product

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.pipeline.graph_builder import GraphBuilder
from genderlens.pipeline.settings import GenderSettings
from genderlens.pipeline.stage import DETAILS, PROBE, Stage

_Inputs = Mapping[str, list[str]]

_VECTORS, _PREDICTIONS = "vectors.bin", "predictions.npz"
_EXPERIMENTS = {
    "probe": (
        "Sweep the MLP on each dev half, and score it on the test half",
        [DETAILS, _PREDICTIONS, PROBE],
        ("split", "accuracy"),
    ),
    "dimension": ("Fit the ultradense gender dimension", [DETAILS], ("step", "objective")),
}


def add_experiments(
    graph: GraphBuilder, gender: GenderSettings, code: str, *, inputs: _Inputs, nouns: _Inputs, bulky: type[Stage]
) -> None:
    """Step by step, the longest first, so that short stages are left to fill the cores at the end.

    `inputs` has the shards and the repair. An embedding from a further seed is only probed.
    """
    embeddings = {}
    for repeat, condition, window in product(range(gender.seeds), gender.conditions, gender.windows):
        slug = _slug(code, condition, window, repeat)
        embeddings[slug] = graph.add(
            bulky(
                f"embed-{slug}",
                "embed",
                "Train skip-gram on one condition",
                inputs=inputs if condition == NEUTRAL else {"shards": inputs["shards"]},
                params=["gender.skipgram"],
                arguments={"language": code, "condition": condition, "window": window}
                | ({"repeat": repeat} if repeat else {}),
                outputs=[_VECTORS],
                plot=("epoch", "loss"),
                threaded=gender.skipgram.is_threaded,
            )
        )
    for slug, embedding in embeddings.items():
        _add_experiment(graph, "probe", slug, embedding, nouns)
    _add_evidence(graph, gender, code, nouns)
    for slug, embedding in embeddings.items():
        if "repeat" not in embedding.arguments:
            _add_experiment(graph, "dimension", slug, embedding, nouns)
    if len(gender.windows) > 1:
        for condition in gender.conditions:
            _add_window_choice(graph, code, condition, sorted(gender.windows), nouns)


def _add_experiment(graph: GraphBuilder, step: str, slug: str, embedding: Stage, nouns: _Inputs) -> None:
    description, outputs, plot = _EXPERIMENTS[step]
    graph.add(
        Stage(
            f"{step}-{slug}",
            step,
            description,
            inputs={"vectors": [embedding.path(_VECTORS)], **nouns},
            params=[f"gender.{step}"],
            arguments=embedding.arguments,
            outputs=outputs,
            plot=plot,
        )
    )


def _add_window_choice(graph: GraphBuilder, code: str, condition: str, windows: list[int], nouns: _Inputs) -> None:
    def paths(step: str, output: str) -> list[str]:
        return [graph.stages[f"{step}-{_slug(code, condition, window)}"].path(output) for window in windows]

    graph.add(
        Stage(
            f"window-{_slug(code, condition)}",
            "window",
            "Choose the window on each dev half, and score the choice on the test half",
            inputs={
                "predictions": paths("probe", _PREDICTIONS),
                "probes": paths("probe", DETAILS),
                "dimensions": paths("dimension", DETAILS),
                **nouns,
            },
            params=["gender.probe.permutations", "gender.probe.seed", "gender.dimension.top"],
            arguments={"language": code, "condition": condition, "windows": windows},
            outputs=[DETAILS],
            plot=("split", "accuracy"),
        )
    )


def _add_evidence(graph: GraphBuilder, gender: GenderSettings, code: str, nouns: _Inputs) -> None:
    windows, inputs = sorted(gender.windows), dict(nouns)
    for condition in gender.conditions:
        for role, step, output, sizes in (
            ("vectors", "embed", _VECTORS, windows[:1]),
            ("predictions", "probe", _PREDICTIONS, windows),
        ):
            slugs = (_slug(code, condition, size, repeat) for repeat, size in product(range(gender.seeds), sizes))
            inputs[f"{role}-{condition}"] = [graph.stages[f"{step}-{slug}"].path(output) for slug in slugs]
    graph.add(
        Stage(
            f"evidence-{code}",
            "evidence",
            "Test each condition over nouns, and run the controls",
            inputs=inputs,
            params=["gender.verdict", "gender.probe"],
            arguments={"language": code, "conditions": list(gender.conditions), "windows": windows},
            outputs=[DETAILS],
        )
    )


def _slug(code: str, condition: str, window: int | None = None, repeat: int = 0) -> str:
    return f"{code}-{condition.replace('_', '-')}" + f"-w{window}" * bool(window) + f"-r{repeat}" * bool(repeat)
