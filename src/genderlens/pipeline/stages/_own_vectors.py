"""What both stages on a user's own vectors share."""

from genderlens.embeddings.own_nouns import OwnLexicon, OwnNouns, join_nouns
from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.console import say
from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.vector_metrics import vector_metrics
from genderlens.storage import Json


def load_own_nouns(context: Context, *roles: str) -> OwnNouns:
    """The nouns are a language's, or else those of the user's lexicons."""
    if "lexicon" in context.inputs:
        lexicon = Lexicon.load(path := context.input("lexicon"))
        given = {role: OwnLexicon(path, {noun.word: noun.gender for noun in getattr(lexicon, role)}) for role in roles}
    else:
        given = {role: OwnLexicon.read(context.input(role)) for role in roles}
    return join_nouns(context.input("vectors"), given, tell=say)


def conclude(context: Context, result: Json) -> Outcome:
    # They name the file by its path on this machine.
    result["warnings"] = [text.removeprefix(f"{context.input('vectors')}: ") for text in result["warnings"]]
    DETAILS_FORMAT.write(context.output / DETAILS, {"result": result})
    dropped = {
        f"{role} nouns without a usable vector": count
        for role in ("training", "evaluation")
        if (count := sum(len(result.get(role, {}).get(reason, ())) for reason in ("missing", "zero", "same_vector")))
    }
    return Outcome(vector_metrics(result), dropped=dropped)
