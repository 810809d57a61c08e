"""The step that gathers what the report's explorer shows of a language's nouns."""

from genderlens.pipeline.stage import DETAILS, Context, Outcome, Step

ALL_THINGS = "all things"
"""A noun's prediction by the probe on all things has this name, beside those of the paper's runs."""

_MOST_NOUNS = 3000
_MOST_ADJECTIVES = 10


@Step(
    "lookup",
    inputs=[
        *("inventory", "lexicon", "splits", "predictions", "probes", "dimensions", "vectors"),
        *("adjectives", "scored", "things"),
    ],
    outputs=[DETAILS],
)
def gather_nouns(context: Context) -> Outcome:
    """Gather the results of each evaluation noun and of the most frequent others, for the report."""
    from genderlens.studies.gender.noun_facts import NounFacts

    facts = NounFacts(context.inputs, context.arguments)
    counts = {word: noun.count for word, noun in facts.inventory.nouns.items()}
    counts |= {doubt.word: doubt.count for doubt in facts.inventory.doubts}
    evaluated = [noun.word for noun in facts.lexicon.evaluation]
    words = list(dict.fromkeys([*evaluated, *sorted(counts, key=lambda word: -counts[word])]))
    described = facts.describe(words[: max(_MOST_NOUNS, len(evaluated))]).values()
    nouns = [noun | {"adjectives": noun["adjectives"][:_MOST_ADJECTIVES]} for noun in described]
    return Outcome({"nouns": len(nouns)}, details={"evaluated": len(evaluated), "nouns": nouns})
