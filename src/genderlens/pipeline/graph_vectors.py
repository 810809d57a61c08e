"""The stages of the gender study on vectors that were trained elsewhere."""

from genderlens.pipeline.graph_builder import GraphBuilder
from genderlens.pipeline.settings import OwnVectors
from genderlens.pipeline.stage import DETAILS, Stage

_EXPERIMENTS = (
    ("probe", "Sweep the MLP on your own vectors, and give its verdict", ["gender.probe", "gender.verdict"]),
    ("dimension", "Fit the ultradense gender dimension of your own vectors", ["gender.dimension"]),
)


def add_vectors(graph: GraphBuilder, name: str, nouns: OwnVectors) -> None:
    inputs = {"vectors": [graph.dataset(name, "vectors")]}
    if nouns.language:
        inputs["lexicon"] = [graph.stages[f"lexicon-{nouns.language}"].path("lexicon.json")]
    inputs |= {role: [graph.dataset(lexicon, role)] for role, lexicon in nouns.lexicons.items()}
    for step, description, params in _EXPERIMENTS:
        graph.add(
            Stage(
                f"{step}-vectors-{name}",
                f"own_{step}",
                description,
                inputs={role: paths for role, paths in inputs.items() if step == "probe" or role != "training"},
                params=["gender.splits", *params],
                arguments={"vectors": name, "title": graph.catalogue.datasets[name].title, "nouns": nouns.model_dump()},
                outputs=[DETAILS],
            )
        )
