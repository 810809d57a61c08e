"""The bias study's stages, for each corpus."""

from collections.abc import Collection

from genderlens.pipeline.graph import Graph
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, Stage, Step
from genderlens.storage import Json
from genderlens.studies.bias import steps
from genderlens.studies.bias.settings import PAIRS, BiasSettings, Overrides


def add_stages(graph: Graph, bias: BiasSettings) -> None:
    """Add the stages of the main corpus, and then those of the others."""
    for corpus in (bias.corpus, *bias.others):
        _add_corpus(graph, bias, corpus)


def _add_corpus(graph: Graph, bias: BiasSettings, corpus: str) -> None:
    """DVC overlooks a dependency or a key that is dropped. So whatever can drop one is a parameter or an argument."""
    dataset, own = graph.catalogue.datasets[corpus], bias.of(corpus)
    groups = {f"bias.{group}": group for group in Overrides.model_fields}
    encodings = graph.catalogue.encodings({"corpus": corpus, **bias.word_lists})

    def add(step: Step, arguments: Json, *, without: Collection[str] = (), **changes: object) -> Stage:
        """Give a stage its groups of settings as they hold for this corpus, and give DVC the keys that decide them."""
        values = {key: getattr(own, groups[key]) for key in step.settings if key in groups}
        params = []
        for key in step.settings:
            params += bias.deciding_keys(corpus, groups[key], without=without) if key in groups else [key]
        if read := {role: encoding for role, encoding in encodings.items() if role in step.inputs}:
            arguments = arguments | {"encodings": read}
        return graph.add(step, f"{step.name}-{corpus}", files, arguments, params=params, values=values, **changes)

    counting: Json = {"keys": bias.deciding_keys(corpus, "counts")} if corpus in bias.others else {}
    if dataset.shards:  # the count fetches them itself, and keeps none
        counting["shards"], files = dataset.shards.model_dump(), {}
        graph.datasets[corpus] = f"{ARTIFACTS}/count-{corpus}/{steps.COUNTS}"
    else:
        files = {"corpus": [graph.dataset(corpus)]}
    files |= {"pairs": [PAIRS]} | {role: [graph.dataset(name)] for role, name in bias.word_lists.items()}
    files["counts"] = [add(steps.count, counting, cached=not dataset.is_huge).path(steps.COUNTS)]
    fit = add(steps.smooth, {}, without=["checkpoint_seconds"], curve_in=f"bias-{corpus}")
    files["model"] = [fit.path(steps.MODEL)]
    if own.baselines.methods:
        files["baselines"] = [add(steps.compare, {}, without=["method", "checkpoint_seconds"]).path(DETAILS)]
    casing = {"casing": own.counts.language} if own.counts.language else {}
    add(steps.measure, {"corpus": corpus, "compared": "baselines" in files, **casing}, run_name=corpus)
