"""The gender study's MLflow runs: of embeddings, experiments, verdicts, audits and the tests across languages."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from genderlens.pipeline.records import Record, StageResults, is_coherent, lineage_of
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD
from genderlens.storage import Json, link_or_copy
from genderlens.studies.gender.report import sentences
from genderlens.studies.gender.report.names import SWEEP_FIGURE, VERDICTS, why_measures_differ
from genderlens.studies.gender.report.whorf.sentences import ACROSS
from genderlens.studies.gender.report.whorf.summary import worded_whorf
from genderlens.studies.gender.results import LanguageVerdict, VectorDimension, VectorProbe
from genderlens.studies.gender.rules import qualification, shortfalls
from genderlens.studies.gender.steps.experiments import PROBE, run_name
from genderlens.studies.gender.steps.own_vectors import vector_metrics
from genderlens.tracking.inputs import dataset_titles, word_list_params
from genderlens.tracking.runs import DESCRIPTION, InReport, Remark, Run, stepped_curves, write_model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ABOUT = ("language", "condition", "window", "repeat", "corpus", "annotator", "vectors")
_CURVES = ["loss", "objective"]
_JUDGED = ("probe", "dimension", "window")
"""The runs of these steps show the paper's measures, so each also states the verdict on its condition."""
_UNJUDGED = {"verdict": "pending", "verdict_sentence": "The stage `verdict` has not judged this result yet."}
_NETWORK = ("depth", "width", "nonlinearity", "learning_rate")


def describe_runs(lineage: StageResults, run: Run) -> list[Run]:
    """Return the runs of a lineage's last result, which start from its plain `run`."""
    record = lineage.records[-1]
    details: Any = lineage.details(record) if lineage.path(record, DETAILS).exists() else {}
    if record.step == "verdict":
        verdicts = (sentences.worded_verdict(each, lineage.languages) for each in details["verdicts"])
        return [_narrowed(_verdict_run(verdict, record, run), lineage) for verdict in verdicts]
    if record.step == "whorf":
        return [_narrowed(each, lineage) for each in _whorf_runs(worded_whorf(lineage), record, run)]
    if record.step not in ("audit", "transfer"):
        return [_experiment_run(lineage, run, details)]
    about = {key: record.arguments[key] for key in _ABOUT if key in record.arguments}
    if record.step == "audit":
        language = lineage.languages.get(about["language"], about["language"])
        name = f"{about['language']}/audit"
        text = sentences.audit_sentence(language, details | {"metrics": record.metrics})
    else:
        name, text = f"transfer/{about['condition']}", sentences.transfer_sentence(about["condition"], details["pairs"])
    return [_narrowed(replace(run, name=name, params=about | run.params, tags=run.tags | {DESCRIPTION: text}), lineage)]


def verdict_remarks(results: StageResults) -> list[Remark]:
    """Return the stored verdicts as tags for the runs of the experiments that they judge, unless they are outdated."""
    if not (path := results.root / ARTIFACTS / "verdict" / RECORD).exists():
        return []
    if not is_coherent(judged := lineage_of(results.root, source := Record.load(path))):
        return []
    for step in ("dimension", "window"):  # the verdict reads neither, but they are made from what it does read
        others = map(Record.load, sorted(results.root.glob(f"{ARTIFACTS}/{step}-*/{RECORD}")))
        judged += [each for each in others if is_coherent([*judged, each])]
    worded = (sentences.worded_verdict(each, results.languages) for each in results.details(source)["verdicts"])
    verdicts = {(each["language"], each["condition"]): each for each in worded if not each["includes_animates"]}
    return [
        Remark(source, record, _judged_tags(record, verdict))
        for record in judged
        if record.step in _JUDGED
        and (verdict := verdicts.get((record.arguments["language"], record.arguments["condition"])))
    ]


def _judged_tags(record: Record, verdict: LanguageVerdict) -> dict[str, str]:
    """The reason speaks of the first seed, so a later seed's run says which it is."""
    scope = _p_value_scope(record, seeds=len(verdict["by_seed"]))
    if record.step == "dimension":
        reason = "The verdict rests on the classifier. Rho is the paper's second measure, and decides nothing here."
    else:
        reason = why_measures_differ(verdict)
    paragraphs = [
        f"**Verdict: {VERDICTS[verdict['verdict']]}.** {verdict['sentence']}",
        reason,
        f"This run's metrics are the paper's. Its p-values are those of {scope}.",
    ]
    return _verdict_tags(verdict) | {
        "verdict_reason": reason,
        "p_value_of": scope,
        DESCRIPTION: "\n\n".join(paragraphs),
    }


def _p_value_scope(record: Record, *, seeds: int | None = None) -> str:
    """Only the verdict knows how many seeds there are."""
    seed = f"seed {record.arguments.get('repeat', 0) + 1}" + (f" of {seeds}" if seeds else "")
    return f"{'one embedding' if seeds == 1 else seed} alone, uncorrected"


def vector_run(name: str, result: VectorProbe | VectorDimension, params: Json) -> Run:
    """Return the run of an experiment on a user's own vectors, whether a stage or a command made it."""
    tags = {DESCRIPTION: result["sentence"]}
    judged: Json = {"": result, "cross_validation_": result.get("cross_validation", {})}
    for prefix, own in judged.items():
        if "verdict" in own:
            tags |= {f"{prefix}verdict": own["verdict"], f"{prefix}verdict_sentence": own["sentence"]}
    details: Any = dict(result)
    if "accuracy" in details:
        tags["verdict_reason"] = why_measures_differ(details)
    run = Run(name, params, vector_metrics(result), {}, tags, figures=partial(_figures, name, [], details, None))
    return _with_selection(run, details["selected"]) if "selected" in details else run


def adjective_run(name: str, result: Json, params: Json) -> Run:
    """Return the run of an adjective test, whether a stage or a command made it."""
    metrics = _numbers(result)
    for group in ("things", "persons", "neuters"):
        metrics |= {f"{group}_{key}": value for key, value in _numbers(result.get(group, {})).items()}
    return Run(name, params, metrics, {}, _verdict_tags(result))


def _whorf_runs(whorf: Json, record: Record, run: Run) -> Iterator[Run]:
    def within(own: Run) -> Run:
        generated = {"synthetic": "true"} if own.params.get("language") in record.arguments["synthetic"] else {}
        params, tags = own.params | run.params, run.tags | own.tags | generated
        return replace(run, name=own.name, params=params, metrics=own.metrics, tags=tags, files=[])

    for code, result in whorf["adjectives"].items():
        yield within(adjective_run(f"{code}/adjectives", result, {"language": code, "test": "adjectives"}))
    for key in filter(whorf.get, ACROSS):
        yield within(adjective_run(f"{key}/adjectives", whorf[key], {"test": "adjectives"}))
    for code, tests in whorf["things"].items():
        for test in tests:
            about = {"language": code, "test": "things", "condition": test["condition"], "things": test["part"]}
            name = f"{code}/{test['condition']}/{test['part']}-things"
            yield within(Run(name, about, _numbers(test), {}, _verdict_tags(test)))


def _numbers(result: Mapping[str, Any]) -> dict[str, float]:
    numbers = {
        key: float(own) for key, own in result.items() if isinstance(own, int | float) and not isinstance(own, bool)
    }
    return numbers | dict(zip(("interval_low", "interval_high"), result.get("interval", ()), strict=False))


def _verdict_tags(result: Mapping[str, Any]) -> dict[str, str]:
    return {"verdict": result["verdict"], "verdict_sentence": result["sentence"], DESCRIPTION: result["sentence"]}


def _experiment_run(lineage: StageResults, run: Run, details: Json) -> Run:
    record = lineage.records[-1]
    about = {key: value for earlier in lineage.records for key, value in earlier.arguments.items() if key in _ABOUT}
    if "windows" in record.arguments:
        about |= {"window": "chosen", "windows": record.arguments["windows"]}
    by_step = {earlier.step: earlier.metrics for earlier in lineage.records}
    lemmatiser = by_step.get("tagger") or by_step.get("score", {})
    tags = run.tags | ({"synthetic": "true"} if "generate" in by_step else {})
    if rule := qualification(lemmatiser):
        tags["lemmatiser_80_percent_rule"] = f"{'passed' if rule.passed else 'failed'}: {sentences.qualifying(rule)}"
    metrics = run.metrics | {f"lemmatiser_{key}": value for key, value in lemmatiser.items()}
    run = replace(run, params=about | _data_params(lineage, lineage.records) | run.params, metrics=metrics, tags=tags)
    if "vectors" in about:
        own = vector_run(f"vectors/{about['vectors']}", sentences.worded_vectors(details["result"]), run.params)
        return replace(run, name=own.name, params=own.params, tags=tags | own.tags, figures=own.figures)
    lacking = shortfalls(by_step["annotate"]["tokens"], by_step.get("lexicon"), synthetic="generate" in by_step)
    name, note = run_name(about), sentences.shortfall_note(map(sentences.shortfall_text, lacking))
    caution = {"caution": note, DESCRIPTION: note} if note else {}
    if record.step in _JUDGED:
        run = replace(run, tags=tags | _UNJUDGED | {"p_value_of": _p_value_scope(record)})
    if record.step in ("probe", "window"):
        run = _with_selection(run, details["splits"], details.get("configurations", ()))
    children, sweep = [], []
    for number, each in enumerate(details.get("configurations", []), 1):
        curves = {f"{key}_by_epoch": list(enumerate(values, 1)) for key, values in each["curves"].items()}
        children.append(Run(f"{name}/{each['name']}", about | each["params"], each["metrics"], curves, caution))
        if losses := each["curves"].get("training_loss"):
            sweep.append({"configuration": number, "training_loss": losses[-1]})
    if f"{ARTIFACTS}/{record.stage}/{PROBE}" in record.outputs:
        keep = lambda folder: link_or_copy(lineage.path(record, PROBE), folder / PROBE)  # noqa: E731
        run = replace(run, model=partial(write_model, loader=f"{__package__}.mlflow_model", fill=keep))
    figures = partial(_figures, name, record.curve, details | {"metrics": record.metrics}, note)
    if "configurations" in details and record.curve and not note and "repeat" not in about:
        sweep_name = SWEEP_FIGURE.format(**about)
        run = replace(run, in_report=InReport(lambda summary: {"sweep": sweep_name}))
    all_curves = run.curves | stepped_curves(sweep)
    return replace(run, name=name, curves=all_curves, tags=run.tags | caution, children=children, figures=figures)


def _with_selection(run: Run, splits: Sequence[Json], tried: Sequence[Json] = ()) -> Run:
    """State the network that most splits selected. Of several, it is the first that was `tried`, as in the figure."""

    def network(about: Json) -> tuple[tuple[str, object], ...]:
        return tuple((key, about[key]) for key in _NETWORK if about.get(key))

    votes = Counter(map(network, splits))
    best = max([*(network(each["params"]) for each in tried), *votes], key=votes.__getitem__)
    name = ", ".join(str(own) if key == "nonlinearity" else f"{key.replace('_', ' ')} {own}" for key, own in best)
    params, text = {f"selected_{key}": own for key, own in best}, f"{name} ({votes[best]} of {len(splits)} splits)"
    return replace(run, params=run.params | params, tags=run.tags | {"selected": text})


def _data_params(lineage: StageResults, records: Sequence[Record]) -> Json:
    """Describe one language's corpus, treebanks and word lists, as far as these records read them."""
    own, params = {each.step: each for each in records}, dict[str, object]()
    if "annotate" in own and (corpus := own.get("extract")):
        params["corpus_title"] = dataset_titles(lineage, corpus)
        params["corpus_tokens"] = int(own["annotate"].metrics["tokens"])
    if tagger := own.get("tagger") or own.get("score"):
        params["treebanks"] = dataset_titles(lineage, tagger)
        params["treebank_training_tokens"] = int(tagger.metrics["training_tokens"])
    if lexicon := own.get("lexicon"):
        params |= {"noun_sources": dataset_titles(lineage, lexicon), **word_list_params(lineage, lexicon)}
        params |= {key: int(lexicon.metrics[key]) for key in ("training_nouns", "evaluation_nouns")}
    if repair := own.get("repair"):
        params |= word_list_params(lineage, repair)
    return params


def _figures(name: str, curve: list[dict[str, float]], details: Json, note: str | None) -> dict[str, "Figure"]:
    from genderlens.report.drawing import curve_figure, notice_figure
    from genderlens.studies.gender.report.figures import scores_figure, sweep_figure

    columns = curve[0] if curve else {}
    if note and "loss" not in columns:
        return {"too-little-data": notice_figure(name, note)}
    figures = {column: curve_figure(name, curve) for column in _CURVES if column in columns}
    if "scores" in details:
        figures["scores"] = scores_figure({name: details["scores"]})
    elif columns and "configurations" in details:
        figures["sweep"] = sweep_figure(name, details["configurations"], details["metrics"]["majority"])
    return figures


def _verdict_run(verdict: LanguageVerdict, record: Record, run: Run) -> Run:
    about = {key: verdict.get(key) for key in ("language", "condition", "includes_animates")}
    name = f"{about['language']}/{about['condition']}/{'cross-validation' if about['includes_animates'] else 'verdict'}"
    metrics, tags = _numbers(verdict), _verdict_tags(verdict)
    if verdict["language"] in record.arguments["synthetic"]:
        tags["synthetic"] = "true"
    if not verdict["tested"]:
        tags["caution"] = str(verdict["reason"])
    curves = {"balanced_accuracy_by_seed": list(enumerate(verdict["by_seed"]))}
    params, tags = about | run.params, run.tags | tags
    return replace(run, name=name, params=params, metrics=metrics, curves=curves, tags=tags, files=[])


def _narrowed(run: Run, lineage: StageResults) -> Run:
    """Keep only the datasets and earlier runs of the run's own language and condition."""
    own = {key: run.params[key] for key in ("language", "condition") if key in run.params}
    records = [each for each in lineage.records if all(each.arguments.get(key, own[key]) == own[key] for key in own)]
    read = {path for each in records if each.step not in ("evidence", "whorf") for path in each.inputs}
    datasets = [each for each in run.datasets if each.path in read]
    params = _data_params(lineage, records) | run.params if "language" in own else run.params
    return replace(run, params=params, datasets=datasets, upstream=[each for each in run.upstream if each in records])
