"""What the commands `probe`, `dimension`, `adjectives` and `noun` print."""

from collections.abc import Sequence

from genderlens.phrases import plural
from genderlens.probing.settings import VerdictSettings
from genderlens.report.terminal import format_rows, wrapped
from genderlens.storage import Json
from genderlens.studies.gender.report.glossary import TERMS
from genderlens.studies.gender.report.names import CONDITIONS, GENDERS, SOURCES, VERDICTS, why_measures_differ
from genderlens.studies.gender.report.sentences import noise_note
from genderlens.studies.gender.report.whorf.sentences import level
from genderlens.studies.gender.results import Account, Score, VectorDimension, VectorProbe

_SHOWN = 15


def probe_text(result: VectorProbe) -> str:
    """Return the verdict, its numbers and its controls."""

    def measured(score: float, interval: Sequence[float]) -> str:
        return f"{score:.1%} ({level(result['alpha'])} interval {interval[0]:.1%} to {interval[1]:.1%})"

    numbers = {
        "Verdict": VERDICTS[result["verdict"]],
        "Balanced accuracy": measured(result["balanced_accuracy"], result["balanced_interval"]),
        "p-value": f"{result['p_value']:.2g}",
        "Smallest visible effect": f"{100 * result['smallest_effect']:.1f} points",
        "Plain accuracy": measured(result["accuracy"], result["interval"]),
        "Commoner gender": f"{result['majority']:.1%} of the nouns",
        "Training nouns": _nouns(result["training"]),
        "Evaluation nouns": _nouns(result["evaluation"]),
    }
    controls = {
        "Linear probe": f"{result['linear_accuracy']:.1%} balanced accuracy",
        "Shuffled genders": f"{result['shuffled_accuracy']:.1%} balanced accuracy",
        "Description length": f"{result['description_bits']:,.0f} bits (compression {result['compression']:.2f})",
        "One gender for all": f"{result['collapsed_configurations']} of {result['configurations']} networks",
    }
    parts = [result["sentence"], format_rows(numbers), f"Controls\n{format_rows(controls)}"]
    if wider := result.get("cross_validation"):
        parts.append(
            f"Cross-validation over {wider['nouns']:,} nouns: {VERDICTS[wider['verdict']]}\n{wider['sentence']}"
        )
    parts.append(f"{_explained('Balanced accuracy')}\n{wrapped(why_measures_differ(result))}")
    return "\n\n".join(parts)


def dimension_text(result: VectorDimension) -> str:
    """Return the correlation, and the most gendered nouns."""

    def named(nouns: list[Score]) -> str:
        return ", ".join(f"{noun['word']} ({noun['gender']}, {noun['score']:+.2f})" for noun in nouns)

    numbers = {
        "Spearman's rho": f"{result['rho']:.3f} (standard deviation over splits {result['rho_sd']:.3f})",
        "p-value": f"{result['p_value']:.2g}",
        "Method": result["settings"]["gender.dimension.method"].replace("_", " "),
        "Nouns": _nouns(result["evaluation"]),
    }
    if note := noise_note(result, VerdictSettings().alpha):
        numbers["Most gendered"] = note
    else:
        numbers |= {"Most feminine": named(result["most_feminine"]), "Most masculine": named(result["most_masculine"])}
    return f"{result['sentence']}\n\n{format_rows(numbers)}\n\n{_explained('Gender dimension', 'Rho')}"


def adjectives_text(result: Json) -> str:
    """Return the adjective test's verdict, and each group's gap."""

    def gap(own: Json) -> str:
        if own["estimate"] is None:
            return f"too few nouns ({own['nouns']:,}, of which {own['masculine']:,} masculine)"
        interval = f"{level(result['alpha'])} interval {own['low']:+z.3f} to {own['high']:+z.3f}"
        return f"{own['estimate']:+z.3f} ({interval}), {own['nouns']:,} nouns"

    groups = {"Gap among things": "things", "Gap among people": "persons", "Gap of neuter things": "neuters"}
    numbers = {"Verdict": VERDICTS[result["verdict"]]} | {
        label: gap(result[key]) for label, key in groups.items() if key in result
    }
    numbers["Margin"] = f"{result['margin']:.3f}" if result["margin"] else "none, as no gap is shown among people"
    numbers["Rated adjectives"] = ", ".join(
        f"{share:.0%} ({GENDERS.get(gender, gender)})" for gender, share in result["rated_shares"].items()
    )
    numbers["Tokens"] = f"{result['tokens']:,}"
    about = (
        f"A gap is the mean {result['scale']} rating of the adjectives of feminine (or neuter) nouns, less that of "
        f"masculine nouns. The margin is the smallest gap that would matter. {result['raters']}"
    )
    return f"{result['sentence']}\n\n{format_rows(numbers)}\n\n{wrapped(about.strip())}"


def noun_text(noun: Json) -> str:
    """Return all that a workspace knows of a noun."""
    gender = f"{GENDERS.get(noun['gender'])}, from {SOURCES.get(noun['source'], noun['source'])}"
    rows = {"Gender": gender if noun["gender"] else f"none: {noun['left_out']}"}
    if doubt := noun["doubt"]:
        rows["In doubt"] = (
            f"agreement says {doubt['agreement']} ({doubt['probability']:.0%}), the tagger {doubt['tagger']}"
        )
    rows["Tokens"] = f"{noun['tokens']:,}" + (", and the spelling is often another word" if noun["homograph"] else "")
    rows["Tested in"] = ", ".join(noun["used_in"]) or "no test"
    rows |= {"Class": noun["class"], "Ending": noun["ending"], "Relatives": ", ".join(noun["relatives"])}
    if noun["score"] is not None:
        rows["Adjectives' rating"] = f"{noun['score']:.2f}"
    rated = (f"{each['word']} ({each['count']}{_rating(each['rating'])})" for each in noun["adjectives"][:_SHOWN])
    rows["Adjectives"] = ", ".join(rated)
    guesses = {
        _probe_name(name): f"feminine in {own['feminine']} of {plural(own['held_out'], 'test')}"
        for name, own in noun["predictions"].items()
    }
    blocks = {
        noun["word"]: {label: text for label, text in rows.items() if text},
        "Its gender, as guessed from the words around it": guesses,
        "Its place on the gender dimension, where positive is feminine": {
            _probe_name(name): f"{score:+.2f}" for name, score in noun["dimension"].items()
        },
        "The words that are used most like it": {
            CONDITIONS[condition]: ", ".join(words) for condition, words in noun["neighbours"].items() if words
        },
    }
    lines = [f"{heading}\n{format_rows(own)}" for heading, own in blocks.items() if own]
    if noun["sentences"]:
        lines += ["In the corpus", *(f"  > {sentence}" for sentence in noun["sentences"])]
    return "\n".join(lines)


def _probe_name(name: str) -> str:
    """Put a name such as `forms/w2/r1` in words."""
    condition, *rest = name.split("/")
    parts = (f"window {part[1:]}" if part.startswith("w") else f"seed {int(part[1:]) + 1}" for part in rest)
    return ", ".join([CONDITIONS.get(condition, f"the probe on {condition}"), *parts])


def _explained(*terms: str) -> str:
    return "\n".join(wrapped(f"{term}: {TERMS[term]}") for term in terms)


def _rating(rating: float | None) -> str:
    return "" if rating is None else f"; rated {rating:.1f}"


def _nouns(account: Account) -> str:
    return f"{account['nouns']:,} ({account['feminine']:,} feminine)"
