"""The bias study's stages, for each corpus."""

from collections.abc import Collection

from genderlens.datasets.catalogue import ENGLISH_WORDNET, MERGES, OVERRIDES, Language
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.gendered_words import base_language
from genderlens.diachronic.settings import COLUMN_KEYS, NEUTRAL_KEYS, PERIOD_KEYS, READING_KEYS, REFITS
from genderlens.diachronic.terms import parse_term, single_words
from genderlens.pipeline.graph import Graph, Inputs
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, Stage, Step
from genderlens.storage import Json
from genderlens.studies.bias import steps
from genderlens.studies.bias.settings import PAIRS, BiasSettings, Overrides, removes_agreement

_NOT_FOR_READING = {*PERIOD_KEYS, "vocabulary", "window", "keep_agreement"}


def add_stages(graph: Graph, bias: BiasSettings) -> None:
    """Add the stages of the main corpus, and then those of the others."""
    for corpus in (bias.corpus, *bias.others):
        _add_corpus(graph, bias, corpus)


def _add_corpus(graph: Graph, bias: BiasSettings, corpus: str) -> None:
    """DVC overlooks a dependency or a key that is dropped. So whatever can drop one is a parameter or an argument."""
    catalogue, own = graph.catalogue, bias.of(corpus)
    dataset, groups = catalogue.datasets[corpus], {f"bias.{group}": group for group in Overrides.model_fields}
    ratings = {"ratings": bias.ratings} if bias.ratings else {}
    table = {"metadata": own.groups.metadata} if own.groups.metadata else {}
    encodings = catalogue.encodings({"corpus": corpus, **bias.word_lists, **ratings, **table})
    asking: Json = {"pairs": own.trajectories.pairs} | ({"casing": own.counts.language} if own.counts.language else {})

    def add(step: Step, arguments: Json, *, name: str = "", without: Collection[str] = (), **changes: object) -> Stage:
        """Give a stage its groups of settings as they hold for this corpus, and give DVC the keys that decide them."""
        values = {key: getattr(own, groups[key]) for key in step.settings if key in groups}
        params = []
        for key in step.settings:
            params += bias.deciding_keys(corpus, groups[key], without=without) if key in groups else [key]
        if read := {role: encoding for role, encoding in encodings.items() if role in step.inputs}:
            arguments = arguments | {"encodings": read}
        arguments = arguments | (asking if "pairs" in step.inputs else {})
        name = name or f"{step.name}-{corpus}"
        return graph.add(step, name, files, arguments, params=params, values=values, **changes)

    files: Inputs = {} if dataset.shards else {"corpus": [graph.dataset(corpus)]}
    files |= {"pairs": [PAIRS]} | {role: [graph.dataset(name)] for role, name in bias.word_lists.items()}
    counting: Json = {"keys": bias.deciding_keys(corpus, "counts")} if corpus in bias.others else {}
    language = catalogue.languages.get(code := base_language(own.counts.language))
    if dataset.shards:  # the count fetches them itself, and keeps none
        counting |= {"shards": dataset.shards.model_dump(), "categories": own.categories}
        graph.datasets[corpus] = f"{ARTIFACTS}/count-{corpus}/{steps.COUNTS}"
    else:
        if language and removes_agreement(own.counts, catalogue):
            step, about = steps.index_lemmas, {"code": code, **language.model_dump(include={"spelling", "nouns"})}
            files |= _grammar_files(graph, code, language)
        else:
            words = single_words(map(parse_term, own.words))
            step, about = steps.index_words, {"hyphenated": sorted(word for word in words if "-" in word)}
        about |= own.counts.model_dump(include={*READING_KEYS}) | {"months": Periods(own.counts).needs_months}
        about["include"] = dataset.include
        index = add(step, about, name=f"index-{corpus}", without=_NOT_FOR_READING, cached=not dataset.is_huge)
        files["index"] = [index.path(steps.INDEX)]
    files["counts"] = [add(steps.count, counting, cached=not dataset.is_huge).path(steps.COUNTS)]
    files["model"] = [add(steps.smooth, {}, without=NEUTRAL_KEYS, curve_in=f"bias-{corpus}").path(steps.MODEL)]
    files["refits"] = [
        add(steps.refit, {"refit": refit}, name=f"refit-{corpus}-{refit}", without=NEUTRAL_KEYS).path(steps.MODEL)
        for refit in (REFITS if own.change.robustness else ())
    ]
    if own.baselines.methods:
        files["baselines"] = [add(steps.compare, {}, without=["method", *NEUTRAL_KEYS]).path(DETAILS)]
    files["ratings"] = [graph.dataset(name) for name in ratings.values()]
    files["wordnets"] = [graph.dataset(name) for name in (language.wordnets if language and ratings else ())]
    files["english"] = [graph.dataset(ENGLISH_WORDNET)] if files["wordnets"] else []
    files["metadata"] = [graph.dataset(name) for name in table.values()]
    about = {"corpus": corpus, "compared": "baselines" in files, "window": own.counts.window, "unit": own.change.unit}
    add(steps.measure, about | {"groups": own.groups.model_dump(include={*COLUMN_KEYS})}, run_name=corpus)


def _grammar_files(graph: Graph, code: str, language: Language) -> Inputs:
    treebanks = {"train": list(map(graph.dataset, language.train)), "gold": list(map(graph.dataset, language.further))}
    return treebanks | {"overrides": [OVERRIDES.format(code)], "merges": [MERGES.format(code)]}
