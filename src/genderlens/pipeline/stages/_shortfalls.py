"""For the stages that compare languages: which of them have too little data."""

import json

from genderlens.pipeline.stage import Context
from genderlens.report.rules import shortfalls


def language_shortfalls(context: Context) -> dict[str, list[str]]:
    reasons = {}
    for place, code in enumerate(context.arguments["languages"]):
        annotation, lexicon = (
            json.loads(context.inputs[role][place].read_bytes()) for role in ("annotations", "lexicon_metrics")
        )
        reasons[code] = shortfalls(annotation["tokens"], lexicon, synthetic=code in context.arguments["synthetic"])
    return reasons
