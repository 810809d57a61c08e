"""The steps that take all the languages at once."""

import json
from collections import Counter
from collections.abc import Mapping

from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, Context, Outcome, Step
from genderlens.storage import Json
from genderlens.studies.gender.rules import Shortfall, shortfalls

_Test = tuple[str, str]
"""A language and a condition."""


@Step(
    "verdict",
    inputs=["evidence", "annotations", "lexicon_metrics"],
    settings=["gender.verdict"],
    outputs=[DETAILS],
    kind="verdict",
)
def judge_all(context: Context) -> Outcome:
    """Correct for the number of languages and conditions, and give each its verdict."""
    found = {
        (code, condition): result
        for code, path in zip(context.arguments["languages"], context.inputs["evidence"], strict=True)
        for condition, result in DETAILS_FORMAT.read(path)["conditions"].items()
    }
    verdicts = _family(context, {test: result["sweep"] for test, result in found.items()}, animates=False)
    wider = {test: result["cross_validation"] for test, result in found.items() if "cross_validation" in result}
    details = [verdict | found[test]["controls"] for test, verdict in verdicts.items()]
    details += _family(context, wider, animates=True).values()
    counts = Counter(verdict["verdict"] for verdict in verdicts.values())
    metrics = {name: counts[name] for name in ("effect", "no_effect", "inconclusive")}
    return Outcome(metrics, details={"verdicts": details})


def _family(context: Context, found: Mapping[_Test, Json], *, animates: bool) -> dict[_Test, Json]:
    """Judge tests together. A language with too little data is not tested, and so does not count in the correction."""
    from genderlens.probing.evidence import Evidence
    from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, doubted, judge_evidence

    lacking = find_shortfalls(context)
    family = {test: Evidence(**evidence) for test, evidence in found.items() if not lacking[test[0]]}
    judged = dict(zip(family, judge_evidence([*family.values()], context.params["gender.verdict"]), strict=True))
    verdicts = {}
    for (code, condition), evidence in found.items():
        about = {"language": code, "condition": condition, "includes_animates": animates, "tested": not lacking[code]}
        if not (verdict := judged.get((code, condition))):
            untested = {"verdict": INCONCLUSIVE, "reason": None, **evidence, "shortfalls": lacking[code]}
        elif (code, "forms") in judged and judged[code, "forms"]["verdict"] != EFFECT:
            verdict = doubted(verdict, "forms_failed")
        verdicts[code, condition] = {**about, **(verdict or untested)}
    return verdicts


@Step(
    "transfer",
    inputs=["vectors", "lexicons", "annotations", "lexicon_metrics"],
    settings=["gender.transfer"],
    outputs=[DETAILS],
    kind="verdict",
)
def transfer(context: Context) -> Outcome:
    """Predict each language's gender from the other languages' vectors of the same concepts."""
    from genderlens.embeddings.vectors import load_vectors, look_up
    from genderlens.morphology.lexicon import Lexicon
    from genderlens.probing.transfer import Language, run_transfer, transfer_metrics

    languages = {}
    for place, code in enumerate(context.arguments["languages"]):
        nouns = Lexicon.load(context.inputs["lexicons"][place]).evaluation
        vectors = load_vectors(context.inputs["vectors"][place])
        languages[code] = Language(nouns, look_up(vectors, [noun.word for noun in nouns]))
    withheld = [code for code, lacking in find_shortfalls(context).items() if lacking]
    pairs = run_transfer(languages, context.params["gender.transfer"], withheld=withheld, progress=context.progress)
    return Outcome(transfer_metrics(pairs), details={"pairs": pairs})


def find_shortfalls(context: Context) -> dict[str, list[Shortfall]]:
    """Return the ways in which each of a stage's languages has too little data."""
    roles = ("annotations", "lexicon_metrics")
    sizes = ([json.loads(path.read_bytes()) for path in context.inputs[role]] for role in roles)
    return {
        code: shortfalls(annotation["tokens"], lexicon, synthetic=code in context.arguments["synthetic"])
        for code, annotation, lexicon in zip(context.arguments["languages"], *sizes, strict=True)
    }
