"""Meaning or grammar? Every ordered pair of languages, in one condition."""

import json

from genderlens.embeddings.vectors import load_vectors, look_up
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.probing.transfer import Language, run_transfer, transfer_metrics
from genderlens.report.rules import shortfalls


def run(context: Context) -> Outcome:
    languages, withheld = {}, []
    for place, code in enumerate(context.arguments["languages"]):
        nouns = Lexicon.load(context.inputs["lexicons"][place]).evaluation
        vectors = load_vectors(context.inputs["vectors"][place])
        languages[code] = Language(nouns, look_up(vectors, [noun.word for noun in nouns]))
        annotation, lexicon = (
            json.loads(context.inputs[role][place].read_bytes()) for role in ("annotations", "lexicon_metrics")
        )
        if shortfalls(annotation["tokens"], lexicon, synthetic=code in context.arguments["synthetic"]):
            withheld.append(code)
    pairs = run_transfer(languages, context.params["gender.transfer"], withheld=withheld, progress=context.progress)
    DETAILS_FORMAT.write(context.output / DETAILS, {"pairs": pairs})
    return Outcome(transfer_metrics(pairs))
