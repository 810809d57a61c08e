"""The format of results/summary.json, and the cautions that its numbers need."""

from collections.abc import Iterator

from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.storage import Format, Json

SUMMARY_FORMAT = Format("summary", 1)

_QUALIFYING_UNSEEN_ACCURACY = 0.8


def gender_warnings(language: Json) -> Iterator[str]:
    if language["synthetic"]:
        planted = language["planted_preference"]
        truth = (
            f"adjectives are chosen for their noun's gender {planted:.0%} of the time"
            if planted
            else "lemmas carry no gender"
        )
        yield f"The gender results are synthetic, and say nothing of any real language. In the generated one, {truth}."
    conditions = dict.fromkeys(result["condition"] for result in language["results"])
    if lemmatised := [condition for condition in conditions if condition in LEMMATISED_CONTEXTS]:
        inflate = "could inflate" if language["synthetic"] else "inflate"
        yield (
            f"{language['name']}: leaks {inflate} the scores of {' and '.join(lemmatised)}. Where a lemmatiser gives "
            "the masculine and feminine forms of a word two lemmas, agreement survives. So a score above the majority "
            "class there is no evidence that gender shapes word choice."
        )
    if (unseen := language["tagger"].get("unseen_lemma_accuracy", 1)) < _QUALIFYING_UNSEEN_ACCURACY:
        yield (
            f"{language['name']}: only {unseen:.1%} of unseen test words are lemmatised correctly. The paper admits a "
            f"language at {_QUALIFYING_UNSEEN_ACCURACY:.0%}."
        )


def bias_warnings(bias: Json) -> Iterator[str]:
    used = [pair for pair in bias["pairs"] if pair["used"]]
    male, female = (sum(pair[f"{side}_count"] for pair in used) for side in ("male", "female"))
    yield (
        f"{bias['name']}: the trajectories have no test against chance. The direction rests on {len(used)} of "
        f"{len(bias['pairs'])} pairs ({male:,} male and {female:,} female tokens) and explains "
        f"{bias['metrics']['explained_variance']:.0%} of their variance, so its turns may be noise."
    )
    for word, trajectory in bias["words"].items():
        if not trajectory["count"]:
            near = ", ".join(trajectory["near_matches"]) or "none"
            yield f"{bias['name']}: {word!r} does not occur, and has no trajectory (near matches: {near})."
        elif trajectory["rare"]:
            yield f"{bias['name']}: {word!r} occurs only {trajectory['count']} times, too few to rely on."
