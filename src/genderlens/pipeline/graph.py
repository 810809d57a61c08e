"""The stages that the settings call for. dvc.yaml is written from them."""

from importlib.metadata import version
from itertools import product

from genderlens.pipeline.catalogue import Catalogue
from genderlens.pipeline.settings import Params
from genderlens.pipeline.stage import DETAILS, FETCHED, RECORD, Stage

CONCEPTS = "data/concepts.tsv"
PAIRS = "data/pairs.tsv"

_SYNTHETIC_FILES = {"corpus": "corpus.txt", "train": "train.conllu", "test": "test.conllu", "wordlist": "wordlist.tsv"}
_EXPERIMENTS = (
    (
        "probe",
        "Sweep the MLP on each dev half, and score it on the test half",
        [DETAILS, "predictions.npz"],
        ("split", "accuracy"),
    ),
    ("dimension", "Fit the ultradense gender dimension", [DETAILS], ("step", "objective")),
)


def overrides_path(language: str) -> str:
    return f"data/overrides/{language}.tsv"


class Graph:
    def __init__(self, params: Params, catalogue: Catalogue) -> None:
        self._params = params
        self._catalogue = catalogue
        self.stages: dict[str, Stage] = {}
        """Each after its inputs. Ready stages start in this order, so the long dynamic fit comes early."""
        self.datasets: dict[str, Stage | None] = {}
        """The datasets in use, each with the stage that provides it unless it is the user's own."""
        if "bias" in params.studies:
            self._add_bias(params.bias.corpus)
        if "gender" in params.studies:
            for language, corpus in params.gender.corpora.items():
                self._add_language(language, corpus)
        self._add_report()

    def _add(self, stage: Stage) -> Stage:
        return self.stages.setdefault(stage.name, stage)

    def _dataset(self, name: str, role: str) -> str:
        """Add the stage that provides a dataset, and return the path to depend on."""
        dataset = self._catalogue.datasets[name]
        if dataset.path:
            self.datasets[name] = None
            return dataset.path
        if dataset.builtin == "synthetic":
            output = _SYNTHETIC_FILES[role]
            stage = Stage(
                f"generate-{name}",
                "generate",
                "Generate a synthetic language whose truth is known",
                inputs={"concepts": [CONCEPTS]},
                params=["gender.synthetic"],
                outputs=list(_SYNTHETIC_FILES.values()),
            )
        else:
            output = FETCHED
            source = dataset.model_dump(include={"holds", "include", "mirror", "download", "builtin"})
            # Texts that come in a package change with its release.
            release = {"release": version(dataset.builtin)} if dataset.builtin else {}
            stage = Stage(
                f"fetch-{name}",
                "fetch",
                "Get and verify a public dataset",
                arguments={"dataset": {"title": name, **source}, **release},
                outputs=[output],
            )
        self.datasets[name] = self._add(stage)
        return stage.path(output)

    def _add_bias(self, corpus: str) -> None:
        counts = self._add(
            Stage(
                f"count-{corpus}",
                "count",
                "Choose the vocabulary and count co-occurrences per period",
                inputs={"corpus": [self._dataset(corpus, "corpus")], "pairs": [PAIRS]},
                params=["bias.counts", "bias.words"],
                outputs=["counts.npz"],
                plot=("year", "tokens"),
            )
        )
        model = self._add(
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
        self._add(
            Stage(
                f"bias-{corpus}",
                "bias",
                "Find the gender direction of each period, and follow words along it",
                inputs={"model": [model.path("model.npz")], "pairs": [PAIRS]},
                params=["bias.words", "bias.trajectories"],
                arguments={"corpus": corpus, "title": self._catalogue.datasets[corpus].title},
                outputs=[DETAILS],
                plot=("year", "similarity"),
            )
        )

    def _add_language(self, code: str, corpus: str) -> None:
        language = self._catalogue.languages[code]
        about = {"language": code}
        train = [self._dataset(name, "train") for name in language.train]
        test = [self._dataset(name, "test") for name in language.test]
        wordlist = self._dataset(language.wordlist, "wordlist")
        tagger = self._add(
            Stage(
                f"tagger-{code}",
                "tagger",
                "Train the joint lemmatiser and tagger, and score it on held-out sentences",
                inputs={"train": train, "test": test},
                params=["gender.tagger"],
                arguments=about,
                outputs=["tagger.npz"],
                plot=("epoch", "loss"),
            )
        )
        text = self._add(
            Stage(
                f"extract-{code}",
                "extract",
                "Read the corpus into plain paragraphs",
                inputs={"corpus": [self._dataset(corpus, "corpus")]},
                params=["gender.max_words"],
                arguments={**about, "corpus": corpus, "include": self._catalogue.datasets[corpus].include},
                outputs=["paragraphs.txt"],
            )
        )
        shards = self._add(
            Stage(
                f"annotate-{code}",
                "annotate",
                "Split sentences and words, then lemmatise and tag them",
                inputs={"text": [text.path("paragraphs.txt")], "tagger": [tagger.path("tagger.npz")]},
                arguments=about,
                outputs=["shards"],
            )
        ).path("shards")
        lexicon = self._add(
            Stage(
                f"lexicon-{code}",
                "lexicon",
                "Label the training nouns and the inanimate evaluation nouns",
                inputs={
                    "shards": [shards],
                    "treebanks": [*train, *test],
                    "wordlist": [wordlist],
                    "concepts": [CONCEPTS],
                    "overrides": [overrides_path(code)],
                },
                params=["gender.lexicon", "gender.skipgram.min_count"],
                arguments={**about, "wordlist_code": language.wordlist_code},
                outputs=["lexicon.json"],
            )
        ).path("lexicon.json")
        splits = self._add(
            Stage(
                f"splits-{code}",
                "splits",
                "Halve the evaluation nouns at random into dev and test",
                inputs={"lexicon": [lexicon]},
                params=["gender.splits"],
                arguments=about,
                outputs=["splits.json"],
            )
        ).path("splits.json")
        self._add_experiments(code, shards=shards, nouns={"lexicon": [lexicon], "splits": [splits]})

    def _add_experiments(self, code: str, *, shards: str, nouns: dict[str, list[str]]) -> None:
        """Step by step, the longest first, so that short stages are left to fill the cores at the end."""
        gender = self._params.gender
        embeddings = {}
        for condition, window in product(gender.conditions, gender.windows):
            slug = f"{code}-{condition.replace('_', '-')}-w{window}"
            embeddings[slug] = self._add(
                Stage(
                    f"embed-{slug}",
                    "embed",
                    "Train skip-gram on one condition",
                    inputs={"shards": [shards]},
                    params=["gender.skipgram"],
                    arguments={"language": code, "condition": condition, "window": window},
                    outputs=["vectors.bin"],
                    plot=("epoch", "loss"),
                    threaded=not gender.skipgram.bit_exact,
                )
            )
        for step, description, outputs, plot in _EXPERIMENTS:
            for slug, embedding in embeddings.items():
                self._add(
                    Stage(
                        f"{step}-{slug}",
                        step,
                        description,
                        inputs={"vectors": [embedding.path("vectors.bin")], **nouns},
                        params=[f"gender.{step}"],
                        arguments=embedding.arguments,
                        outputs=outputs,
                        plot=plot,
                    )
                )

    def _add_report(self) -> None:
        stages = [stage for stage in self.stages.values() if stage.step != "fetch"]
        languages = self._params.gender.corpora if "gender" in self._params.studies else {}
        credits = [
            self._catalogue.datasets[name].model_dump(include={"title", "licence", "credit"}) for name in self.datasets
        ]
        self._add(
            Stage(
                "report",
                "report",
                "Gather the summary, the figures, the tables and the HTML report",
                inputs={
                    "records": [stage.path(RECORD) for stage in stages],
                    "details": [stage.path(DETAILS) for stage in stages if DETAILS in stage.outputs],
                    "lexicons": [stage.path("lexicon.json") for stage in stages if stage.step == "lexicon"],
                },
                arguments={
                    "languages": {code: self._catalogue.languages[code].name for code in languages},
                    "credits": credits,
                },
                outputs=["report.html", "summary.json", "figures", "tables"],
            )
        )
