"""The stages of the bias study."""

from genderlens.pipeline.bias_settings import BiasSettings
from genderlens.pipeline.dvcfile import UncachedStage
from genderlens.pipeline.graph_builder import PAIRS, GraphBuilder
from genderlens.pipeline.stage import ATLAS, DETAILS, MODEL, Stage

COUNTS = "counts.npz"


def add_bias_study(graph: GraphBuilder, bias: BiasSettings) -> None:
    for corpus in (bias.corpus, *bias.others):
        _add_corpus(graph, bias, corpus)


def _add_corpus(graph: GraphBuilder, bias: BiasSettings, corpus: str) -> None:
    """DVC overlooks a dependency or a key that is dropped. So whatever can drop one is a parameter or an argument."""
    dataset = graph.catalogue.datasets[corpus]
    text, origin = graph.dated(corpus)
    lists = {"pairs": [PAIRS]} | {role: [graph.dataset(name, role)] for role, name in bias.word_lists.items()}
    words = ["bias.words", "bias.occupations", "bias.associations"]
    counting = bias.deciding_keys(corpus, "counts")
    count = graph.add(
        (UncachedStage if dataset.is_huge else Stage)(
            f"count-{corpus}",
            "count",
            "Choose the vocabulary and count co-occurrences per period",
            inputs=text | lists,
            params=[*counting, *words],
            arguments=origin | ({"keys": counting} if corpus in bias.others else {}),
            outputs=[COUNTS],
            plot=("year", "tokens"),
            corpus=corpus,
            groups=["counts"],
        )
    )
    counts = {"counts": [count.path(COUNTS)]}
    smooth = graph.add(
        Stage(
            f"smooth-{corpus}",
            "smooth",
            "Fit the dynamic word embeddings",
            inputs=counts,
            params=bias.deciding_keys(corpus, "smoothing", without=["checkpoint_seconds"]),
            outputs=[MODEL],
            plot=("step", "elbo"),
            threaded=True,
            corpus=corpus,
            groups=["smoothing"],
        )
    )
    compared = bool(bias.of(corpus).baselines.methods)
    baselines = {"baselines": [_add_baselines(graph, bias, corpus, count).path(DETAILS)]} if compared else {}
    graph.add(
        Stage(
            f"bias-{corpus}",
            "bias",
            "Follow the gender direction and the words along it, and test their change against chance",
            inputs=counts | {"model": [smooth.path(MODEL)]} | baselines | lists,
            params=[*words, *bias.deciding_keys(corpus, "trajectories"), *bias.deciding_keys(corpus, "nulls")],
            arguments={"corpus": corpus, "title": dataset.title, "compared": compared},
            outputs=[DETAILS, ATLAS],
            plot=("year", "similarity"),
            corpus=corpus,
            groups=["trajectories", "nulls"],
        )
    )


def _add_baselines(graph: GraphBuilder, bias: BiasSettings, corpus: str, count: Stage) -> Stage:
    return graph.add(
        Stage(
            f"baselines-{corpus}",
            "baselines",
            "Compare methods of fitting by their likelihood on held-out periods",
            inputs={"counts": [count.path(COUNTS)]},
            params=[
                *bias.deciding_keys(corpus, "baselines"),
                *bias.deciding_keys(corpus, "smoothing", without=["method", "checkpoint_seconds"]),
            ],
            outputs=[DETAILS],
            threaded=True,
            corpus=corpus,
            groups=["baselines", "smoothing"],
        )
    )
