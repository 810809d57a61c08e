"""The stages of the gender study that take all its languages at once."""

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.pipeline.catalogue import dataset_names
from genderlens.pipeline.graph_builder import GraphBuilder
from genderlens.pipeline.settings import GenderSettings
from genderlens.pipeline.stage import DETAILS, METRICS, Stage


def add_verdicts(graph: GraphBuilder, gender: GenderSettings) -> None:
    def paths(stage: str, output: str) -> list[str]:
        return [graph.stages[stage.format(code)].path(output) for code in gender.corpora]

    sizes = {"annotations": paths("annotate-{}", METRICS), "lexicon_metrics": paths("lexicon-{}", METRICS)}
    synthetic = [
        code
        for code, corpus in gender.corpora.items()
        if any(graph.catalogue.datasets[name].builtin == "synthetic" for name in dataset_names(corpus))
    ]
    names = {code: graph.catalogue.languages[code].name for code in gender.corpora}
    graph.add(
        Stage(
            "verdict",
            "verdict",
            "Correct for the number of languages and conditions, and give each its verdict",
            inputs={"evidence": paths("evidence-{}", DETAILS), **sizes},
            params=["gender.verdict"],
            arguments={"languages": names, "synthetic": synthetic},
            outputs=[DETAILS],
        )
    )
    window = min(gender.windows)
    for condition in gender.conditions:
        if len(names) > 1 and condition in ("forms", NEUTRAL):
            graph.add(
                Stage(
                    f"transfer-{condition}",
                    "transfer",
                    "Predict each language's gender from the other languages' vectors of the same concepts",
                    inputs={
                        "vectors": paths(f"embed-{{}}-{condition}-w{window}", "vectors.bin"),
                        "lexicons": paths("lexicon-{}", "lexicon.json"),
                        **sizes,
                    },
                    params=["gender.transfer"],
                    arguments={
                        "languages": list(names),
                        "synthetic": synthetic,
                        "condition": condition,
                        "window": window,
                    },
                    outputs=[DETAILS],
                )
            )
