"""The files that the stages of a gender study leave, made from generated numbers and with no training."""

import json
from collections import Counter
from dataclasses import asdict
from itertools import product

import numpy as np

from genderlens.config.schema import flatten
from genderlens.morphology.lexicon import Lexicon, Noun
from genderlens.morphology.nouns.inventory import Doubt, Inventory, LabelledNoun
from genderlens.morphology.settings import CONDITIONS
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import DETAILS_FORMAT, Context
from genderlens.probing.evidence import Evidence
from genderlens.probing.settings import SplitSettings, VerdictSettings
from genderlens.probing.splits import make_splits, save_splits
from genderlens.probing.statistics import Candidate, dimension_metrics, majority_accuracies, mean_scores, probe_metrics
from genderlens.progress import silent
from genderlens.report.page import SUMMARY_FORMAT
from genderlens.semantics.scoring import ScoredNoun
from genderlens.semantics.settings import AdjectiveSettings
from genderlens.studies.gender.report.section import GenderSection
from genderlens.studies.gender.steps.experiments import PREDICTIONS_FORMAT, accuracy_curve, choose_window, ranked_nouns
from genderlens.studies.gender.steps.verdicts import judge_all
from genderlens.studies.gender.steps.whorf import judge_whorf
from genderlens.studies.registry import open_workspace
from genderlens.workspace.report_step import write_report

NAMES = {
    "bg": "Bulgarian",
    "es": "Spanish",
    "fr": "French",
    "he": "Hebrew",
    "it": "Italian",
    "pl": "Polish",
    "ro": "Romanian",
    "ru": "Russian",
    "sk": "Slovak",
}
ANNOTATORS = {"fr": "stanza", "pl": "conllu", "it": "distilled"}
_LETTERS = {"he": "אבגדהוזחטילמנסקרשת", "ru": "абвгдезиклмнопрсту", "bg": "абвгдезиклмнопрсту"}
_TRANSLATED = ("word", "gender", "tokens", "adjectives", "score")
_GRID = list(product(range(1, 6), (100, 200, 300), ("tanh", "sigmoid", "relu")))


def candidate(predictions, feminine, dev, generator, *, signal=1.0):
    """One window's results, as the probe and the dimension would give them for these predictions."""
    right = predictions == feminine
    probes, dimensions, scores = [], [], []
    for split, (half, majority) in enumerate(zip(dev, majority_accuracies(feminine, dev), strict=True)):
        on_dev = right[:, :, half].mean(axis=2)
        point, epoch = np.unravel_index(on_dev.argmax(), on_dev.shape)
        probes.append(
            {
                "split": split,
                **dict(zip(("depth", "width", "nonlinearity"), _GRID[point], strict=True)),
                "epoch": int(epoch) + 1,
                "dev_accuracy": float(on_dev.max()),
                "accuracy": float(right[point, epoch, ~half].mean()),
                "majority": float(majority),
            }
        )
        held_out = (signal * (feminine - 0.5) + generator.normal(size=len(feminine)))[~half]
        rho = float(np.corrcoef(held_out, feminine[~half])[0, 1])
        p_value = float(np.exp(-90 * rho**2))
        dimensions.append({"split": split, "rho": rho, "p_value": p_value, "objective": -1, "exact_objective": -2})
        scores.append(dict(zip(np.flatnonzero(~half).tolist(), (held_out / held_out.std()).tolist(), strict=True)))
    return Candidate(predictions, probes, dimensions, scores)


class GeneratedStudy:
    """Bulgarian has too little data, Hebrew fails the 80% rule, and every annotator is in use.

    The window, verdict and report stages are the real ones.
    """

    def __init__(self, root, codes=tuple(NAMES), conditions=CONDITIONS, windows=(2, 5, 10), seeds=1):
        self.root, self.codes, self.records, self._seeds = root, codes, {}, seeds
        self._generator = np.random.default_rng(0)
        for code in codes:
            nouns = self._language(code)
            dev = make_splits(len(nouns), SplitSettings())
            save_splits(self._path(f"lexicon-{code}", "splits.json"), [noun.word for noun in nouns], dev)
            for condition in conditions:
                slugs = [self._embedding(code, condition, size, nouns, dev) for size in windows]
                if len(windows) > 1:
                    self._window({"language": code, "condition": condition, "windows": list(windows)}, slugs)
            self._audit(code, nouns)
            self._evidence(code, conditions, len(nouns))
        self._judge(judge_all, ("evidence",), {"gender.verdict": VerdictSettings()})

    def report(self, saved=None):
        """Write results/, and return the summary. Every figure is made, but `saved` can name the only ones to write."""

        class Section(GenderSection):
            def figures(self):
                return ((name, figure) for name, figure in super().figures() if saved is None or name in saved)

        inputs = {"records": [self._path(stage, "record.json") for stage in self.records]}
        arguments = {"languages": {code: NAMES[code] for code in self.codes}, "titles": {}, "credits": []}
        context = Context(inputs, {}, arguments, self.root / "results", self.root / ".genderlens", 1, silent)
        write_report([lambda: Section], open_workspace(self.root).steps, context)
        return SUMMARY_FORMAT.read(self.root / "results" / "summary.json")

    def runs(self, stage):
        return open_workspace(self.root).describe_runs(self.root, self.records[stage])

    def _path(self, stage, name):
        return self.root / "artifacts" / stage / name

    def _record(self, stage, arguments, metrics, *after, curve=({"epoch": 1, "loss": 1.0},), step=None, params=None):
        inputs = {f"artifacts/{earlier}/output": "0" for earlier in after if earlier in self.records}
        record = Record(
            stage, step or stage.partition("-")[0], arguments, params or {}, inputs, {}, metrics, list(curve), {}
        )
        record.save(self._path(stage, "record.json"))
        self._path(stage, "metrics.json").write_text(json.dumps(metrics))
        self.records[stage] = record

    def _language(self, code):
        about, generator, small = {"language": code}, self._generator, code == "bg"
        annotator = ANNOTATORS.get(code, "builtin")
        letters = list(_LETTERS.get(code, "abcdefgilmnoprstuv"))
        words = {"".join(generator.choice(letters, generator.integers(4, 9))) for _ in range(190 if small else 320)}
        nouns = [Noun(word, "mf"[generator.integers(2)], "treebank", 60, False, ["Auge::N"]) for word in sorted(words)]
        table = {"training_tokens": 53_000, "lemma_accuracy": 0.97, "unseen_lemma_accuracy": 0.86}
        if annotator == "stanza":
            self._record(f"tagger-{code}", about, table, step="score")
        elif annotator != "conllu":
            self._record(f"tagger-{code}", about, table | {"dev_unseen_lemma_accuracy": 0.7 if code == "he" else 0.85})
        self._record(f"extract-{code}", about | {"corpus": f"novels-{code}+news-{code}"}, {})
        tokens = {"tokens": 550_000 if small else int(generator.integers(2_300_000, 4_000_000))}
        self._record(f"annotate-{code}", about | {"annotator": annotator}, tokens, f"extract-{code}", f"tagger-{code}")
        sizes = {
            "wordlist_entries": 420,
            "neuter_entries": 30,
            "concepts": 384,
            "concepts_covered": len(nouns) - 15,
            "training_nouns": 310 if small else 1500,
            "evaluation_nouns": len(nouns),
            "evaluation_feminine": sum(noun.gender == "f" for noun in nouns),
            "labelled_by_override": 0,
            "labelled_by_treebank": len(nouns),
            "labelled_by_tagger": 0,
            "homographs": 0,
        }
        self._record(f"lexicon-{code}", about, sizes, f"annotate-{code}")
        Lexicon([], nouns, {}).save(self._path(f"lexicon-{code}", "lexicon.json"))
        labelled = {
            noun.word: LabelledNoun(noun.word, noun.gender, "treebank", 60, False, noun.word, "") for noun in nouns
        }
        doubts = [Doubt(nouns[0].word, 60, None, "agreement", "f", 0.6, "m")]
        Inventory(labelled, doubts, None, {}, {}).save(self._path(f"lexicon-{code}", "inventory.json"))
        self._record(f"repair-{code}", about, {})
        DETAILS_FORMAT.write(self._path(f"repair-{code}", "details.json"), {"merges": []})
        return nouns

    def add_whorf(self):
        """Persons differ by a point, and things only in Spanish. Contexts tell something only of derived nouns."""
        for code in self.codes:
            nouns = Lexicon.load(self._path(f"lexicon-{code}", "lexicon.json")).evaluation
            scored = []
            for number, noun in enumerate(nouns):
                kind = "thing" if number % 4 else "person"
                score = self._generator.normal(4, 0.2) + (noun.gender == "f") * (
                    kind == "person" or 0.5 * (code == "es")
                )
                scored.append(ScoredNoun(code, noun.word, noun.gender, kind, kind, [number], noun.word, 60, 9, score))
            words = [
                {
                    "concept": f"<{own.concepts[0]}>",
                    **{key: getattr(own, key) for key in _TRANSLATED},
                    "commonest": ["a"],
                }
                for own in scored[:30]
            ]
            found = {"nouns": [own._asdict() for own in scored], "rated_shares": {"f": 0.5, "m": 0.5}}
            tests = []
            for part, score, p_value in (("all", 0.56, 0.001), ("underived", 0.5, 0.5), ("derived", 0.7, 0.001)):
                evidence = Evidence(
                    900, score, [score], (score - 0.03, score + 0.03), score + 0.02, p_value, 0.01, False, 0.9, 0.01
                )
                tests.append({"condition": "neutral", "part": part, "nouns": 900, "evidence": asdict(evidence)})
                tests[-1] |= {"baseline": 0.6, "plain_accuracy": 0.6}
            for step, details in (
                ("adjectives", found | {"translations": words}),
                ("things", {"tests": tests, "nouns": []}),
            ):
                self._record(f"{step}-{code}", {"language": code}, {})
                DETAILS_FORMAT.write(self._path(f"{step}-{code}", "details.json"), details)
        params = {"gender.adjectives": AdjectiveSettings(), "gender.verdict": VerdictSettings()}
        self._judge(judge_whorf, ("adjectives", "things"), params)

    def _embedding(self, code, condition, size, nouns, dev):
        slug, about = f"{code}-{condition}-w{size}", {"language": code, "condition": condition, "window": size}
        feminine, agrees = np.array([noun.gender == "f" for noun in nouns]), condition in ("forms", "nouns")
        errors = self._generator.uniform(0.03, 0.15) + (0 if agrees else 0.3)
        predictions = feminine ^ (self._generator.random((len(_GRID), 2, len(nouns))) < errors)
        made = candidate(predictions, feminine, dev, self._generator, signal=3 if agrees or code == "he" else 0.25)
        selected = Counter((split["depth"], split["width"], split["nonlinearity"]) for split in made.probe_splits)
        configurations = [
            {
                "name": "d{}-w{}-{}".format(*point),
                "params": dict(zip(("depth", "width", "nonlinearity"), point, strict=True)),
                "metrics": {"accuracy": float((guesses == feminine).mean()), "times_selected": selected[point]},
                "curves": {},
            }
            for point, guesses in zip(_GRID, predictions, strict=True)
        ]
        after = (f"embed-{slug}", f"lexicon-{code}")
        self._record(after[0], about, {}, f"annotate-{code}")
        models = predictions.reshape(-1, len(nouns))
        metrics = probe_metrics(made.probe_splits, models, feminine, dev, permutations=19, seed=0)
        self._record(f"probe-{slug}", about, metrics, *after, curve=accuracy_curve(made.probe_splits))
        self._record(f"dimension-{slug}", about, dimension_metrics(made.dimension_splits), *after)
        PREDICTIONS_FORMAT.write_arrays(self._path(f"probe-{slug}", "predictions.npz"), {}, feminine=predictions)
        details = {
            "probe": {"splits": made.probe_splits, "configurations": configurations},
            "dimension": {
                "splits": made.dimension_splits,
                **ranked_nouns(nouns, mean_scores(made.scores), top=5),
                "scores_by_split": [{nouns[row].word: score for row, score in each.items()} for each in made.scores],
            },
        }
        for step, content in details.items():
            DETAILS_FORMAT.write(self._path(f"{step}-{slug}", "details.json"), content)
        return slug

    def _audit(self, code, nouns):
        words = [noun.word for noun in nouns[:2]]
        uses = [
            {"count": 90, "forms": {word: 90}, "masculine": 40 * side, "feminine": 40 - 40 * side, "examples": [word]}
            for side, word in enumerate(words)
        ]
        lemmas = [
            {"lemma": word, "kind": kind, **own}
            for word, kind, own in zip(words, (None, "participle"), uses, strict=True)
        ]
        details = {
            "kinds": {"participle": 90},
            "leaks": [{"token": words[0], "skew": 110.0, "lemmas": lemmas}],
            "suspects": [{"token": words[0], "leaning": 5.0, **uses[0]}],
        }
        metrics = {"leaking_paradigms": 1, "leaking_share": 0.0125, "changed_share": 0.02, "suspects": 1}
        self._record(f"audit-{code}", {"language": code}, metrics, f"lexicon-{code}")
        DETAILS_FORMAT.write(self._path(f"audit-{code}", "details.json"), details)

    def _evidence(self, code, conditions, nouns):
        """Lemmata give an effect, repaired ones none, and in Slovak even the forms fail."""
        controls = dict.fromkeys(("frequency_accuracy", "linear_accuracy", "shuffled_accuracy"), 0.5)
        controls |= {"description_bits": 900.0, "compression": 1.1, "configurations": 45, "collapsed_configurations": 7}
        results = {}
        for condition in conditions:
            score, p_value = (0.5, 0.6) if condition == "neutral" or code == "sk" else (0.8, 0.0002)
            interval, by_seed = (score - 0.04, score + 0.04), [score] * self._seeds
            found = asdict(Evidence(nouns, score, by_seed, interval, score + 0.03, p_value, 0.02, False, 0.9, 0.01))
            results[condition] = {"sweep": found, "cross_validation": found | {"nouns": 1800}, "controls": controls}
            results[condition]["accuracy_interval"] = [0.4, 0.99]
        self._record(f"evidence-{code}", {"language": code}, {})
        DETAILS_FORMAT.write(self._path(f"evidence-{code}", "details.json"), {"conditions": results})

    def _judge(self, step, earlier, params):
        files = {name: (name, "details.json") for name in earlier}
        files |= {"annotations": ("annotate", "metrics.json"), "lexicon_metrics": ("lexicon", "metrics.json")}
        inputs = {
            role: [self._path(f"{own}-{code}", name) for code in self.codes] for role, (own, name) in files.items()
        }
        about = {"synthetic": [], **{key: list(self.codes) for key in ("languages", *earlier)}}
        context = Context(inputs | {"english": []}, params, about, self._path(step.name, ""), self.root, 1, silent)
        self._record(step.name, about, step.run(context).metrics, params=flatten(params))

    def _window(self, about, slugs):
        stage, lexicon = "window-{language}-{condition}".format(**about), f"lexicon-{about['language']}"
        inputs = {
            "predictions": [self._path(f"probe-{slug}", "predictions.npz") for slug in slugs],
            "probes": [self._path(f"probe-{slug}", "details.json") for slug in slugs],
            "dimensions": [self._path(f"dimension-{slug}", "details.json") for slug in slugs],
            "lexicon": [self._path(lexicon, "lexicon.json")],
            "splits": [self._path(lexicon, "splits.json")],
        }
        params = {"gender.probe.permutations": 19, "gender.probe.seed": 0, "gender.dimension.top": 5}
        outcome = choose_window.run(Context(inputs, params, about, self._path(stage, ""), self.root, 1, silent))
        self._record(stage, about, outcome.metrics, *(f"probe-{slug}" for slug in slugs), curve=outcome.curve)
