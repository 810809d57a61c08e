"""The gender study's stages, and the small tables in data/ that they read, which users may edit."""

from collections.abc import Iterable
from itertools import product
from pathlib import Path

from genderlens.config.yamlfile import write_if_changed
from genderlens.datasets.catalogue import (
    CORRECTIONS,
    ENGLISH_WORDNET,
    MERGES,
    OVERRIDES,
    OWN_NOUNS,
    Catalogue,
    dataset_names,
)
from genderlens.errors import InputError
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.pipeline.graph import Graph, Inputs
from genderlens.pipeline.stage import DETAILS, METRICS, Stage, Step
from genderlens.storage import Json
from genderlens.studies.gender.settings import GenderSettings, OwnVectors
from genderlens.studies.gender.steps import annotation, experiments, lookup, nouns, own_vectors, verdicts, whorf
from genderlens.studies.gender.steps.experiments import PREDICTIONS, VECTORS, run_name
from genderlens.studies.gender.steps.nouns import INVENTORY, LEXICON

CONCEPTS, TRANSLATIONS = "data/concepts.tsv", "data/translations.tsv"

_SEED = Path(__file__).with_name("seed")
SEEDS = {f"data/{path.relative_to(_SEED).as_posix()}": path for path in sorted(_SEED.rglob("*.tsv"))}


def add_stages(graph: Graph, gender: GenderSettings) -> None:
    """Add every stage that the settings call for."""
    for code in gender.corpora:
        language = _Language(graph, gender, code)
        language.add_annotation()
        language.add_nouns()
        language.add_experiments()
        language.add_whorf()
        language.add_lookup()
    if gender.corpora:
        _add_verdicts(graph, gender)
    for name, own in gender.vectors.items():
        _add_vectors(graph, name, own)


class _Language:
    """Each stage that is added here puts its output among the files from which later ones take their inputs."""

    def __init__(self, graph: Graph, gender: GenderSettings, code: str) -> None:
        self._graph, self._gender, self._code = graph, gender, code
        self._language = language = graph.catalogue.languages[code]
        self._corpus = {name: graph.catalogue.datasets[name] for name in dataset_names(gender.corpora[code])}
        self._cached = not any(dataset.is_huge for dataset in self._corpus.values())
        self._spelled = {"language": code, "spelling": language.spelling.model_dump()}
        train, test = language.treebanks(full=gender.full_treebanks)
        self._files: Inputs = {"train": _datasets(graph, train, "train"), "test": _datasets(graph, test, "test")}

    def _add(self, step: Step, role: str, arguments: Json, *, prefix: str = "", **changes: object) -> None:
        stage = self._graph.add(step, f"{prefix or step.name}-{self._code}", self._files, arguments, **changes)
        self._files[role] = [stage.path(stage.outputs[0] if stage.outputs else METRICS)]

    def add_annotation(self) -> None:
        gender, annotated = self._gender, self._graph.catalogue.is_annotated(list(self._corpus))
        annotator = "conllu" if annotated else gender.annotator
        stanza_code = {"stanza_code": self._language.stanza_code or self._code}
        self._files["corpus"] = _datasets(self._graph, self._corpus, "corpus")
        include = [dataset.include for dataset in self._corpus.values()]
        about = {"language": self._code, "corpus": "+".join(self._corpus), "include": include, "annotated": annotated}
        keys = {"encoding", "text_column"}
        if any(stated := [each.model_dump(include=keys, exclude_none=True) for each in self._corpus.values()]):
            about["stated"] = stated
        self._add(annotation.extract, "text", about, outputs=[annotation.EXTRACTED[annotated]], cached=self._cached)
        self._files["parsed"] = self._files["text"] if annotated else []
        if annotator in ("stanza", "distilled") and gender.stanza.models:
            self._files["stanza"] = [gender.stanza.models]
        elif annotator in ("stanza", "distilled"):
            self._add(annotation.fetch_stanza, "stanza", {"language": self._code, **stanza_code}, prefix="fetch-stanza")
        if annotator == "distilled":
            self._add(annotation.distil_sample, "distilled", self._spelled | stanza_code)
            del self._files["stanza"]
        if annotator in ("builtin", "distilled"):
            self._add(annotation.train_and_score, "tagger", self._spelled)
        about, params = self._spelled | {"annotator": annotator}, [*annotation.annotate.settings]
        if annotator == "stanza":  # its scores are an input of the lexicon, as nothing else leads from them to a result
            self._add(annotation.score_stanza, "scores", self._spelled | stanza_code, prefix="tagger")
            about, params = about | stanza_code, [*params, "gender.stanza"]
        self._add(annotation.annotate, "shards", about, params=params, cached=self._cached)

    def add_nouns(self) -> None:
        language, files, code = self._language, self._files, self._code
        gold = _datasets(self._graph, language.gold, "train")
        files["treebanks"] = list(dict.fromkeys([*files["train"], *files["test"], *gold]))
        files["wordlist"] = _datasets(self._graph, filter(None, [language.wordlist]), "wordlist")
        files |= {"concepts": [CONCEPTS], "overrides": [OVERRIDES.format(code)], "nouns": [OWN_NOUNS.format(code)]}
        files["merges"] = [MERGES.format(code)]
        listed = {"wordlist_code": language.wordlist_code, "nouns": language.nouns.model_dump()}
        self._add(nouns.label_nouns, "lexicon", self._spelled | listed)
        self._add(nouns.draw_splits, "splits", {"language": code})
        self._add(nouns.find_repair, "repair", self._spelled)
        self._add(nouns.list_leaks, "audit", {"language": code})

    def add_experiments(self) -> None:
        """Go step by step, the longest first, so that short stages are left to fill the cores at the end."""
        graph, gender, code, files = self._graph, self._gender, self._code, self._files
        windows, embeddings = sorted(gender.windows), []
        for repeat, condition, window in product(range(gender.seeds), gender.conditions, gender.windows):
            about = {"language": code, "condition": condition, "window": window}
            about |= {"repeat": repeat} if repeat else {}
            inputs = files if condition == NEUTRAL else {"shards": files["shards"]}
            changes = {"threaded": gender.skipgram.is_threaded, "cached": self._cached}
            embeddings.append(_add_experiment(graph, experiments.embed, inputs, about, **changes))

        def add_each(step: Step, stages: Iterable[Stage]) -> None:
            for stage in stages:
                _add_experiment(graph, step, files | {"vectors": [stage.path(VECTORS)]}, stage.arguments)

        def paths(step: str, output: str, conditions: Iterable[str], seeds: int, sizes: list[int]) -> list[str]:
            slugs = (_slug(code, each, size, repeat) for each, repeat, size in product(conditions, range(seeds), sizes))
            return [graph.stages[f"{step}-{slug}"].path(output) for slug in slugs]

        add_each(experiments.probe, embeddings)
        inputs = files | {"vectors": paths("embed", VECTORS, gender.conditions, gender.seeds, windows[:1])}
        inputs["predictions"] = paths("probe", PREDICTIONS, gender.conditions, gender.seeds, windows)
        about = {"language": code, "conditions": list(gender.conditions), "windows": windows}
        graph.add(experiments.weigh, f"evidence-{code}", inputs, about)
        add_each(experiments.find_dimension, (stage for stage in embeddings if "repeat" not in stage.arguments))
        for condition in gender.conditions if len(windows) > 1 else ():
            inputs = files | {"predictions": paths("probe", PREDICTIONS, [condition], 1, windows)}
            inputs |= {f"{step}s": paths(step, DETAILS, [condition], 1, windows) for step in ("probe", "dimension")}
            about = {"language": code, "condition": condition, "windows": windows}
            graph.add(experiments.choose_window, f"window-{_slug(code, condition)}", inputs, about)

    def add_whorf(self) -> None:
        """Add the tests that need a wordnet. The generated language brings its own, and its own ratings."""
        graph, gender, code, language = self._graph, self._gender, self._code, self._language
        files = self._files | {"inventory": [graph.stages[f"lexicon-{code}"].path(INVENTORY)]}
        generated = [name for name, dataset in self._corpus.items() if dataset.builtin == "synthetic"]
        wordnets = generated or (language.wordnets if gender.wordnets else [])
        ratings = generated or list(filter(None, [gender.ratings]))
        if not wordnets or not (ratings or NEUTRAL in gender.conditions):
            return
        files["wordnets"] = _datasets(graph, wordnets, "wordnet")
        encodings = dict(zip(("wordnets", "ratings"), (wordnets[0], *ratings), strict=False))
        about = self._spelled | {
            "nouns": language.nouns.model_dump(),
            "encodings": graph.catalogue.encodings(encodings),
        }
        if ratings:
            files |= {"ratings": _datasets(graph, ratings, "ratings"), "translations": [TRANSLATIONS]}
            files["english"] = [] if generated else [graph.dataset(ENGLISH_WORDNET)]
            graph.add(whorf.score_adjectives, f"adjectives-{code}", files, about)
        if NEUTRAL in gender.conditions:
            conditions = [each for each in ("forms", NEUTRAL) if each in gender.conditions]
            slugs = (
                _slug(code, each, min(gender.windows), repeat) for each in conditions for repeat in range(gender.seeds)
            )
            files["vectors"] = [graph.stages[f"embed-{slug}"].path(VECTORS) for slug in slugs]
            graph.add(whorf.probe_all_things, f"things-{code}", files, about | {"conditions": conditions})

    def add_lookup(self) -> None:
        """Add the stage that gathers each noun's results. They are those of the first seed."""
        stages, gender, code = self._graph.stages, self._gender, self._code
        runs = list(product(gender.conditions, gender.windows))
        conditions = [each for each in gender.conditions if each in ("forms", NEUTRAL)]
        slugs = [_slug(code, *run) for run in runs]
        sources = {
            "inventory": ([f"lexicon-{code}"], INVENTORY),
            "predictions": ([f"probe-{slug}" for slug in slugs], PREDICTIONS),
            "probes": ([f"probe-{slug}" for slug in slugs], DETAILS),
            "dimensions": ([f"dimension-{slug}" for slug in slugs], DETAILS),
            "vectors": ([f"embed-{_slug(code, each, min(gender.windows))}" for each in conditions], VECTORS),
            "adjectives": ([f"adjectives-{code}"], whorf.ADJECTIVES),
            "scored": ([f"adjectives-{code}"], DETAILS),
            "things": ([f"things-{code}"], DETAILS),
        }
        files = self._files | {
            role: [stages[name].path(output) for name in names if name in stages]
            for role, (names, output) in sources.items()
        }
        about = {"language": code, "runs": [f"{each}/w{window}" for each, window in runs], "conditions": conditions}
        self._graph.add(lookup.gather_nouns, f"lookup-{code}", files, about)


def _add_experiment(graph: Graph, step: Step, inputs: Inputs, about: Json, **changes: object) -> Stage:
    return graph.add(step, f"{step.name}-{_slug(*about.values())}", inputs, about, run_name=run_name(about), **changes)


def _slug(code: str, condition: str, window: int | None = None, repeat: int = 0) -> str:
    ending = (f"-w{window}" if window else "") + (f"-r{repeat}" if repeat else "")
    return f"{code}-{condition.replace('_', '-')}{ending}"


def _datasets(graph: Graph, names: Iterable[str], role: str) -> list[str]:
    """Return the datasets' paths. The generated language has a file for each role."""
    paths = []
    for name in names:
        if graph.catalogue.datasets[name].builtin == "synthetic":
            stage = graph.add(annotation.generate, f"generate-{name}", {"concepts": [CONCEPTS]})
            graph.datasets[name] = stage.path(annotation.GENERATED[role])
        else:
            graph.dataset(name)
        paths.append(graph.datasets[name])
    return paths


def _add_verdicts(graph: Graph, gender: GenderSettings) -> None:
    def paths(stage: str, output: str) -> list[str]:
        return [graph.stages[stage.format(code)].path(output) for code in gender.corpora]

    synthetic = [
        code
        for code, corpus in gender.corpora.items()
        if any(graph.catalogue.datasets[name].builtin == "synthetic" for name in dataset_names(corpus))
    ]
    about, window = {"languages": list(gender.corpora), "synthetic": synthetic}, min(gender.windows)
    files = {"annotations": paths("annotate-{}", METRICS), "lexicon_metrics": paths("lexicon-{}", METRICS)}
    graph.add(verdicts.judge_all, "verdict", files | {"evidence": paths("evidence-{}", DETAILS)}, about)
    tests = {
        step: [code for code in gender.corpora if f"{step}-{code}" in graph.stages] for step in ("adjectives", "things")
    }
    if any(tests.values()):
        inputs = {step: [graph.stages[f"{step}-{code}"].path(DETAILS) for code in own] for step, own in tests.items()}
        inputs["english"] = [graph.datasets[ENGLISH_WORDNET]] if ENGLISH_WORDNET in graph.datasets else []
        graph.add(whorf.judge_whorf, "whorf", files | inputs, about | tests)
    for condition in gender.conditions:
        if len(gender.corpora) > 1 and condition in ("forms", NEUTRAL):
            files["vectors"] = paths(f"embed-{{}}-{condition}-w{window}", VECTORS)
            files["lexicons"] = paths("lexicon-{}", LEXICON)
            arguments = about | {"condition": condition, "window": window}
            graph.add(verdicts.transfer, f"transfer-{condition}", files, arguments)


def _add_vectors(graph: Graph, name: str, own: OwnVectors) -> None:
    datasets = {"vectors": name} | own.lexicons
    files = {role: [graph.dataset(dataset)] for role, dataset in datasets.items()}
    arguments = {"vectors": name, "nouns": own.model_dump(), "encodings": graph.catalogue.encodings(datasets)}
    if own.language:
        files["lexicon"] = [graph.stages[f"lexicon-{own.language}"].path(LEXICON)]
    for prefix, step in (("probe", own_vectors.probe), ("dimension", own_vectors.dimension)):
        graph.add(step, f"{prefix}-vectors-{name}", files, arguments)


def check_inputs(gender: GenderSettings, catalogue: Catalogue, root: Path) -> None:
    """Read every table, and start those that a language lacks."""
    from genderlens.morphology.leaks.repair import read_merges
    from genderlens.morphology.wordlists import read_concepts, read_gendered_words, read_overrides, respelling
    from genderlens.semantics.translations import read_translations

    read_concepts(root / CONCEPTS)
    read_translations(root / TRANSLATIONS)
    models = gender.stanza.models
    if models and gender.annotator != "builtin" and ("${" in models or not (root / models).is_dir()):
        raise InputError(
            f"gender.stanza.models cannot be {models!r}: it must be a folder, without ${{ in its name. "
            "Mend the path, or set it to null to download Stanza's models."
        )
    readers = {OVERRIDES: read_overrides, OWN_NOUNS: read_gendered_words, MERGES: read_merges}
    for code in gender.corpora:
        language = catalogue.languages[code]
        for pattern, read in readers.items():
            if not (path := root / pattern.format(code)).exists():
                write_if_changed(path, CORRECTIONS.get(pattern, CORRECTIONS[OVERRIDES]))
            read(path, respell=respelling(language.spelling, language.nouns))
