"""Judges all languages and conditions together, as Holm's correction needs."""

from collections import Counter
from collections.abc import Mapping

from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._shortfalls import language_shortfalls
from genderlens.probing.evidence import Evidence
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT, doubted, judge, sentence
from genderlens.report.names import setting_of
from genderlens.report.rules import shortfall_note
from genderlens.storage import Json

Test = tuple[str, str]
"""A language and a condition."""


def run(context: Context) -> Outcome:
    found = {
        (code, condition): result
        for code, path in zip(context.arguments["languages"], context.inputs["evidence"], strict=True)
        for condition, result in DETAILS_FORMAT.read(path)["conditions"].items()
    }
    verdicts = _family(context, {test: result["sweep"] for test, result in found.items()}, animates=False)
    wider = {test: result["cross_validation"] for test, result in found.items() if "cross_validation" in result}
    details = [verdict | found[test]["controls"] for test, verdict in verdicts.items()]
    details += _family(context, wider, animates=True).values()
    DETAILS_FORMAT.write(context.output / DETAILS, {"verdicts": details})
    counts = Counter(verdict["verdict"] for verdict in verdicts.values())
    return Outcome({name: counts[name] for name in (EFFECT, NO_EFFECT, INCONCLUSIVE)})


def _family(context: Context, found: Mapping[Test, Json], *, animates: bool) -> dict[Test, Json]:
    """A language with too little data is not tested, and so does not count in the correction."""
    notes = {code: shortfall_note(reasons) for code, reasons in language_shortfalls(context).items()}
    tested = [test for test in found if not notes[test[0]]]
    family = [Evidence(**found[test]) for test in tested]
    judged = dict(zip(tested, judge(family, context.params["gender.verdict"]), strict=True))
    verdicts = {}
    for (code, condition), evidence in found.items():
        place = setting_of(context.arguments["languages"][code], condition, animates=animates)
        if note := notes[code]:
            verdict = {"verdict": INCONCLUSIVE, "reason": note, **evidence}
            text = f"{place}, no effect can be shown or ruled out, as there is {note}."
        else:
            verdict = judged[code, condition]
            if (code, "forms") in judged and judged[code, "forms"]["verdict"] != EFFECT:
                verdict = doubted(verdict, "the probe failed even on the text as written")
            text = sentence(verdict, place)
        about = {"language": code, "condition": condition, "includes_animates": animates, "tested": not note}
        verdicts[code, condition] = {**about, "sentence": text, **verdict}
    return verdicts
