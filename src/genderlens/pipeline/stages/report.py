"""Gathers the stages' records into the summary, and writes the report."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import chain
from pathlib import Path

from genderlens.diachronic.atlas import Atlas
from genderlens.fingerprints import software
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.lineage import producer
from genderlens.pipeline.records import DETAILS_FORMAT, Record
from genderlens.pipeline.stage import Context, Outcome
from genderlens.report.bias_sentences import bias_warnings
from genderlens.report.intervals import USUAL_ALPHA
from genderlens.report.names import in_words
from genderlens.report.page import write_report
from genderlens.report.rules import shortfalls
from genderlens.report.summary import gender_warnings
from genderlens.storage import Json

_METRICS = (
    ("probe", "accuracy"),
    ("dimension", "rho"),
    ("window", "accuracy"),
    ("window", "rho"),
    ("smooth", "elbo"),
    ("own_probe", "accuracy"),
    ("own_dimension", "rho"),
)


class _Results:
    def __init__(self, context: Context) -> None:
        self.records = [Record.load(path) for path in context.inputs["records"]]
        self.named = {record.stage: record for record in self.records}
        self.files: dict[str, Path] = {
            path.parent.name: path for role in ("details", "lexicons") for path in context.inputs[role]
        }

    def all(self, step: str, **arguments: object) -> list[Record]:
        return [
            record for record in self.records if record.step == step and arguments.items() <= record.arguments.items()
        ]

    def one(self, step: str, **arguments: object) -> Record:
        (record,) = self.all(step, **arguments)
        return record

    def details(self, record: Record) -> Json:
        return DETAILS_FORMAT.read(self.files[record.stage])


def run(context: Context) -> Outcome:
    results = _Results(context)
    gender = {
        code: _language(results, code, name, context.arguments.get("titles", {}))
        for code, name in context.arguments["languages"].items()
    }
    corpora = [_bias(results, record) for record in results.all("bias")]
    summary = {
        "warnings": [*gender_warnings(*gender.values()), *chain(*map(bias_warnings, corpora))],
        "gender": gender,
        "transfer": {record.arguments["condition"]: results.details(record) for record in results.all("transfer")},
        "vectors": {record.arguments["vectors"]: _vectors(results, record) for record in results.all("own_probe")},
        "bias": corpora[0] if corpora else None,
        "bias_others": {bias["corpus"]["name"]: bias for bias in corpora[1:]},
        "credits": context.arguments["credits"],
        "settings": dict(
            sorted({key: value for record in results.records for key, value in record.params.items()}.items())
        ),
        "dropped": {record.stage: record.dropped for record in results.records if record.dropped},
        "provenance": _provenance(results),
    }
    summary["warnings"] += [
        f"{own['name']}: {warning}" for own in summary["vectors"].values() for warning in own["probe"]["warnings"]
    ]
    atlases = {
        results.named[path.parent.name].arguments["corpus"]: Atlas.load(path)
        for path in context.inputs.get("atlases", ())
    }
    write_report(context.output, summary, atlases=atlases)
    return Outcome(
        {
            f"{record.stage}.{metric}": record.metrics[metric]
            for step, metric in _METRICS
            for record in results.all(step)
        }
    )


def _language(results: _Results, code: str, name: str, titles: Mapping[str, str]) -> Json:
    extraction, annotation, lexicon = (results.one(step, language=code) for step in ("extract", "annotate", "lexicon"))
    generator = next((record for record in results.all("generate") if record.outputs.keys() & extraction.inputs), None)
    scored = [record for step in ("tagger", "score") for record in results.all(step, language=code)]
    probes = [probe for probe in results.all("probe", language=code) if "repeat" not in probe.arguments]
    each = [_experiments(results, probe) for probe in probes]
    audit = results.one("audit", language=code)
    verdicts = [each for each in results.details(results.one("verdict"))["verdicts"] if each["language"] == code]
    chosen = [{**record.arguments, **results.details(record)} for record in results.all("window", language=code)]
    evidence = [results.details(record)["conditions"] for record in results.all("evidence", language=code)]
    corpus = extraction.arguments["corpus"]
    title = in_words([titles.get(each, each) for each in corpus.split("+")])
    return {
        "name": name,
        "synthetic": generator is not None,
        "planted_preference": generator and generator.params["gender.synthetic.preference"],
        "planted_leak": generator and generator.params["gender.synthetic.leak"],
        "too_little_data": shortfalls(annotation.metrics["tokens"], lexicon.metrics, synthetic=generator is not None),
        "corpus": {"name": corpus, "title": title, **extraction.metrics, **annotation.metrics},
        "annotator": annotation.arguments.get("annotator", "builtin"),
        "tagger": scored[0].metrics if scored else {},
        "lexicon": lexicon.metrics,
        "headline": {
            result["condition"]: {key: value for key, value in result.items() if key != "configurations"}
            for result in chosen or each
        },
        "results": each,
        "alpha": results.one("verdict").params.get("gender.verdict.alpha", USUAL_ALPHA),
        "accuracy_intervals": {key: own["accuracy_interval"] for found in evidence for key, own in found.items()},
        "audit": {"metrics": audit.metrics, **results.details(audit)},
        "verdicts": {each["condition"]: each for each in verdicts if not each["includes_animates"]},
        "cross_validation": {each["condition"]: each for each in verdicts if each["includes_animates"]},
        "evaluation_nouns": [asdict(noun) for noun in Lexicon.load(results.files[lexicon.stage]).evaluation],
    }


def _experiments(results: _Results, probe: Record) -> Json:
    dimension = results.one("dimension", **probe.arguments)
    sweep, nouns = results.details(probe), results.details(dimension)
    return {
        **probe.arguments,
        "probe": probe.metrics,
        "dimension": dimension.metrics,
        **{key: nouns[key] for key in ("most_feminine", "most_masculine", "scores")},
        "splits": sweep["splits"],
        "configurations": [{key: each[key] for key in ("params", "metrics")} for each in sweep["configurations"]],
    }


def _bias(results: _Results, record: Record) -> Json:
    corpus = record.arguments["corpus"]
    count, smooth = (results.named[f"{step}-{corpus}"] for step in ("count", "smooth"))
    return {
        "name": record.arguments["title"],
        "corpus": {"name": corpus, **count.metrics},
        "metrics": {**record.metrics, **smooth.metrics},
        **results.details(record),
    }


def _vectors(results: _Results, probe: Record) -> Json:
    dimension = results.one("own_dimension", **probe.arguments)
    found = {"probe": results.details(probe)["result"], "dimension": results.details(dimension)["result"]}
    return {"name": probe.arguments["title"], **found}


def _provenance(results: _Results) -> Json:
    """The inputs are the files that no stage computed. One outside the workspace goes by its name alone."""
    inputs = {
        Path(path).name if Path(path).is_absolute() else path: f"md5:{digest}"
        for record in results.records
        for path, digest in record.inputs.items()
        if producer(path) not in results.named
    }
    return {
        "inputs": dict(sorted(inputs.items())),
        "stages": {record.stage: record.digest for record in results.records},
        **software(*{f"{__package__}.{record.step}" for record in results.records}),
    }
