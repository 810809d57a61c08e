"""The stages of the bias study."""

from genderlens.pipeline.graph_builder import PAIRS, GraphBuilder
from genderlens.pipeline.stage import DETAILS, Stage


def add_bias_study(graph: GraphBuilder, corpus: str) -> None:
    counts = graph.add(
        Stage(
            f"count-{corpus}",
            "count",
            "Choose the vocabulary and count co-occurrences per period",
            inputs={"corpus": [graph.dataset(corpus, "corpus")], "pairs": [PAIRS]},
            params=["bias.counts", "bias.words"],
            outputs=["counts.npz"],
            plot=("year", "tokens"),
        )
    )
    model = graph.add(
        Stage(
            f"smooth-{corpus}",
            "smooth",
            "Fit dynamic word embeddings by variational skip-gram smoothing",
            inputs={"counts": [counts.path("counts.npz")]},
            params=["bias.smoothing"],
            outputs=["model.npz"],
            plot=("step", "elbo"),
            threaded=True,
        )
    )
    graph.add(
        Stage(
            f"bias-{corpus}",
            "bias",
            "Find the gender direction of each period, and follow words along it",
            inputs={"model": [model.path("model.npz")], "pairs": [PAIRS]},
            params=["bias.words", "bias.trajectories"],
            arguments={"corpus": corpus, "title": graph.catalogue.datasets[corpus].title},
            outputs=[DETAILS],
            plot=("year", "similarity"),
        )
    )
