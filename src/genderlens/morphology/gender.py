"""Reads a noun's gender from its tag, or from a cell of a table."""

from functools import cache

from genderlens.corpus.conllu import features, part_of_speech

MASCULINE, FEMININE, NEUTER = "m", "f", "n"
_GENDERS = {"Masc": MASCULINE, "Fem": FEMININE, "Neut": NEUTER}
_WRITTEN = (
    dict.fromkeys(("m", "masc", "masculine", "masculin", "masculino", "maskulin", "male"), MASCULINE)
    | dict.fromkeys(("f", "fem", "feminine", "féminin", "femenino", "feminino", "feminin", "female"), FEMININE)
    | dict.fromkeys(("n", "neut", "neuter", "neutre", "neutro", "neutrum"), NEUTER)
)
_PLURALS = ("Plur", "Ptan", "Dual", "Count")


def written_gender(cell: str) -> str | None:
    """Return `m`, `f` or `n` for a cell such as `Masc.`, `féminin` or `Gender=Neut`, or None if it names no gender."""
    return _WRITTEN.get(cell.lower().removeprefix("gender=").removesuffix("."))


@cache
def is_noun(tag: str) -> bool:
    """Tell whether the tag is a common noun's. Proper names are not nouns in this study."""
    return part_of_speech(tag) == "NOUN"


@cache
def noun_gender(tag: str) -> str | None:
    """Return `m`, `f` or `n`, or None for other words and for a noun with no gender or several (`Gender=Fem,Masc`)."""
    return _GENDERS.get(features(tag).get("Gender", "")) if is_noun(tag) else None


@cache
def is_plural(tag: str) -> bool:
    """Tell whether the tag's number is plural, plurale tantum, dual or a count plural."""
    return features(tag).get("Number") in _PLURALS
