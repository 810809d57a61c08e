"""Lists the leaks of `lemmata`, and what still leans to one gender in `neutral`."""

from functools import partial

from genderlens.morphology.leaks.audit import audit_leaks
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.lexicon import Lexicon
from genderlens.morphology.shards import read_shards
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome


def run(context: Context) -> Outcome:
    lexicon = Lexicon.load(context.input("lexicon"))
    audit = audit_leaks(
        partial(read_shards, context.input("shards")),
        Repair.load(context.input("repair")),
        {noun.word: noun.gender for noun in (*lexicon.training, *lexicon.evaluation)},
        context.params["gender.audit"],
    )
    details = {"kinds": audit.kinds, "leaks": audit.leaks, "suspects": audit.suspects}
    DETAILS_FORMAT.write(context.output / DETAILS, details)
    return Outcome(audit.metrics)
