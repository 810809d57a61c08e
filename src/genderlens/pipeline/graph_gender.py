"""The stages of the gender study that annotate one language, and find its nouns and its leaks."""

from genderlens.pipeline.catalogue import dataset_names
from genderlens.pipeline.dvcfile import UncachedStage
from genderlens.pipeline.graph_builder import CONCEPTS, GraphBuilder, merges_path, overrides_path, own_nouns_path
from genderlens.pipeline.graph_experiments import add_experiments
from genderlens.pipeline.settings import GenderSettings
from genderlens.pipeline.stage import DETAILS, METRICS, Stage

_Inputs = dict[str, list[str]]


def add_language(graph: GraphBuilder, gender: GenderSettings, code: str) -> None:
    stages = _LanguageStages(graph, gender, code)
    shards, scores = stages.add_annotation()
    nouns = stages.add_nouns(shards, scores)
    repair = stages.add_repair(shards, nouns)
    add_experiments(graph, gender, code, inputs={"shards": [shards], **repair}, nouns=nouns, bulky=stages.bulky)


class _LanguageStages:
    def __init__(self, graph: GraphBuilder, gender: GenderSettings, code: str) -> None:
        self._graph = graph
        self._gender = gender
        self._code = code
        self._language = language = graph.catalogue.languages[code]
        self._corpus = {name: graph.catalogue.datasets[name] for name in dataset_names(gender.corpora[code])}
        self.bulky = UncachedStage if any(dataset.is_huge for dataset in self._corpus.values()) else Stage
        self._annotated = graph.catalogue.is_annotated(gender.corpora[code])
        self._spelled = {"language": code, "spelling": language.spelling.model_dump()}
        self._stanza_code = {"stanza_code": language.stanza_code or code}
        train, test = language.treebanks(full=gender.full_treebanks)
        self._treebanks = {
            "train": [graph.dataset(name, "train") for name in train],
            "test": [graph.dataset(name, "test") for name in test],
        }

    def add_annotation(self) -> tuple[str, _Inputs]:
        """Return the shards' path, and the annotator's scores if nothing else leads from them to the results."""
        annotator = "conllu" if self._annotated else self._gender.annotator
        text = {"text": [self._add_text()]}
        model: _Inputs = {}
        scores: _Inputs = {}
        if annotator == "builtin":
            model = self._add_tagger({})
        elif annotator == "distilled":
            model = self._add_tagger(self._add_sample(text | self._add_stanza_models()))
        elif annotator == "stanza":
            model = self._add_stanza_models()
            scores = self._add_scores(model)
        stanza = annotator == "stanza"
        stage = self.bulky(
            f"annotate-{self._code}",
            "annotate",
            "Store the annotated sentences"
            if self._annotated
            else "Split sentences and words, then lemmatise and tag them",
            inputs=text | model,
            params=["gender.shard_kilobytes", *(["gender.stanza"] if stanza else [])],
            arguments={**self._spelled, "annotator": annotator, **(self._stanza_code if stanza else {})},
            outputs=["shards"],
            threaded=True,
        )
        return self._output(stage), scores

    def _add_text(self) -> str:
        stage = self.bulky(
            f"extract-{self._code}",
            "extract",
            "Read the corpus's annotated sentences" if self._annotated else "Read the corpus into plain paragraphs",
            inputs={"corpus": [self._graph.dataset(name, "corpus") for name in self._corpus]},
            params=["gender.max_words"],
            arguments={
                "language": self._code,
                "corpus": "+".join(self._corpus),
                "include": [dataset.include for dataset in self._corpus.values()],
                "annotated": self._annotated,
            },
            outputs=["sentences.conllu" if self._annotated else "paragraphs.txt"],
        )
        return self._output(stage)

    def _add_stanza_models(self) -> _Inputs:
        if self._gender.stanza.models:
            return {"stanza": [self._gender.stanza.models]}
        stage = Stage(
            f"fetch-stanza-{self._code}",
            "stanza_models",
            "Download Stanza's pretrained models",
            params=["gender.stanza.package"],
            arguments={"language": self._code, **self._stanza_code},
            outputs=["models"],
        )
        return {"stanza": [self._output(stage)]}

    def _add_sample(self, inputs: _Inputs) -> _Inputs:
        stage = Stage(
            f"distil-{self._code}",
            "distil",
            "Annotate a sample with Stanza, for the built-in tagger to learn from",
            inputs=inputs,
            params=["gender.stanza"],
            arguments=self._spelled | self._stanza_code,
            outputs=["sample.conllu"],
        )
        return {"distilled": [self._output(stage)]}

    def _add_tagger(self, sample: _Inputs) -> _Inputs:
        stage = Stage(
            f"tagger-{self._code}",
            "tagger",
            "Train the joint lemmatiser and tagger, and score it on held-out sentences",
            inputs=self._treebanks | sample,
            params=["gender.tagger"],
            arguments=self._spelled,
            outputs=["tagger.npz"],
            plot=("epoch", "loss"),
        )
        return {"tagger": [self._output(stage)]}

    def _add_scores(self, models: _Inputs) -> _Inputs:
        stage = Stage(
            f"tagger-{self._code}",
            "score",
            "Score Stanza on the test treebank",
            inputs=models | self._treebanks,
            params=["gender.stanza"],
            arguments=self._spelled | self._stanza_code,
            outputs=[],
        )
        return {"scores": [self._graph.add(stage).path(METRICS)]}

    def add_nouns(self, shards: str, scores: _Inputs) -> _Inputs:
        language = self._language
        lexicon = Stage(
            f"lexicon-{self._code}",
            "lexicon",
            "Label the training nouns and the inanimate evaluation nouns",
            inputs={
                "shards": [shards],
                "treebanks": self._all_treebanks(),
                "wordlist": [self._graph.dataset(language.wordlist, "wordlist")] if language.wordlist else [],
                "concepts": [CONCEPTS],
                "overrides": [overrides_path(self._code)],
                "nouns": [own_nouns_path(self._code)],
                **scores,
            },
            params=["gender.lexicon", "gender.skipgram.min_count"],
            arguments={**self._spelled, "wordlist_code": language.wordlist_code, "nouns": language.nouns.model_dump()},
            outputs=["lexicon.json"],
        )
        nouns = {"lexicon": [self._output(lexicon)]}
        splits = Stage(
            f"splits-{self._code}",
            "splits",
            "Halve the evaluation nouns at random into dev and test",
            inputs=nouns,
            params=["gender.splits"],
            arguments={"language": self._code},
            outputs=["splits.json"],
        )
        return nouns | {"splits": [self._output(splits)]}

    def add_repair(self, shards: str, nouns: _Inputs) -> _Inputs:
        inputs = {"shards": [shards], "lexicon": nouns["lexicon"]}
        repair = Stage(
            f"repair-{self._code}",
            "repair",
            "Find the forms that differ only in agreement, which the condition neutral merges",
            inputs={**inputs, "treebanks": self._all_treebanks(), "merges": [merges_path(self._code)]},
            params=["gender.repair", "gender.skipgram.min_count"],
            arguments=self._spelled,
            outputs=["repair.json"],
        )
        output = {"repair": [self._output(repair)]}
        self._graph.add(
            Stage(
                f"audit-{self._code}",
                "audit",
                "List the lemmas that still carry agreement",
                inputs=inputs | output,
                params=["gender.audit"],
                arguments={"language": self._code, "name": self._language.name},
                outputs=[DETAILS],
            )
        )
        return output

    def _all_treebanks(self) -> list[str]:
        gold = [self._graph.dataset(name, "train") for name in self._language.gold]
        return list(dict.fromkeys([*self._treebanks["train"], *self._treebanks["test"], *gold]))

    def _output(self, stage: Stage) -> str:
        """Add a stage that has one output, and return that output's path."""
        (output,) = stage.outputs
        return self._graph.add(stage).path(output)
