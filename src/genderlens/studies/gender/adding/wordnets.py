"""A new language's wordnet, and a user's ratings and translations."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from genderlens.datasets.catalogue import ENGLISH_WORDNET, Catalogue, Dataset, Language
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.wordlists import respelling
from genderlens.semantics.ratings import read_ratings
from genderlens.semantics.translations import language_names, read_translations
from genderlens.semantics.wordnet import THING, Wordnet
from genderlens.storage import write_table
from genderlens.studies.gender.graph import TRANSLATIONS
from genderlens.studies.gender.settings import WITH_WORDNETS, GenderSettings
from genderlens.workspace.addition import Addition


def public_wordnet(catalogue: Catalogue, code: str) -> tuple[str, Dataset]:
    """Return the name and the entry of a language's wordnet from Wiktionary, which lies beside the English one."""
    (_, long_code, name), english = language_names(code), catalogue.datasets[ENGLISH_WORDNET]
    if (key := f"wiktionary-{code}") in catalogue.datasets:
        return key, catalogue.datasets[key]
    if not (english.download and english.mirror):
        raise UnavailableError(
            f"the catalogue gives no address for {ENGLISH_WORDNET}, and so none for other languages."
        )
    url, path = (
        each.replace("-eng.", f"-{long_code}.") for each in (english.download.addresses[0], english.mirror.path)
    )
    entry = english.credits | {"title": f"{name} wordnet from Wiktionary", "holds": ["wordnet"]}
    return key, Dataset.model_validate(entry | {"download": {"url": url}, "mirror": {"path": path}})


def take_wordnets(addition: Addition, sources: Sequence[Path], code: str, language: Language) -> list[str]:
    """Make datasets of a language's wordnets, by default of the public one, and return their names."""
    names = [f"{code}-wordnet" + (f"-{number}" if number > 1 else "") for number in range(1, len(sources) + 1)]
    if not sources:
        try:
            name, public = public_wordnet(addition.catalogue, code)
            sources, names = [addition.inputs.obtain(name, public)], [name]
        except UnavailableError as error:
            addition.preview["Wordnet"] = (
                "none: give one with --wordnet, for the adjective test and the probe on all things"
            )
            addition.warnings.append(f"the language has no wordnet, as {error}")
            return []
        if name not in addition.catalogue.datasets:
            names = [f"{code}-wordnet"]
            addition.add_file(names[0], sources[0], "wordnet", **public.credits)
    else:
        for name, source in zip(names, sources, strict=True):
            addition.add_file(name, source, "wordnet")
    wordnet = Wordnet.read(sources, respell=respelling(language.spelling, language.nouns))
    things = sum(meaning.kind == THING for meaning in filter(None, map(wordnet.meaning, wordnet.nouns)))
    addition.preview["Wordnet"] = (
        f"{len(wordnet.nouns):,} nouns, {things:,} of them things, and {len(wordnet.adjectives):,} adjectives"
    )
    if addition.params.of(GenderSettings).wordnets is None:  # `embedded` had no use for them
        addition.settings |= WITH_WORDNETS
    return names


def add_ratings(addition: Addition, source: Path, *, name: str, scale: str | None) -> None:
    """Make a table of ratings the one that the adjective test reads."""
    scale = scale or addition.params.of(GenderSettings).adjectives.scale
    ratings = read_ratings(source, scale).values()
    addition.preview["Ratings"] = f"{len(ratings):,} words, from {min(ratings):g} to {max(ratings):g} for {scale}"
    addition.add_file(name, source, "ratings")
    addition.settings |= WITH_WORDNETS | {"gender.ratings": name, "gender.adjectives.scale": scale}


def language_columns(catalogue: Catalogue) -> dict[str, str]:
    """Map each heading that a table of translations can have to its language's code."""
    return {name.lower(): code for code in catalogue.languages for name in language_names(code)}


def add_translations(addition: Addition, source: Path) -> None:
    """Join a table of translations to the workspace's, or with --replace put it in its place."""
    codes = language_columns(addition.catalogue)
    table = {
        concept: {codes[name]: cell for name, cell in cells.items() if name in codes}
        for concept, cells in read_translations(source).items()
    }
    if not (languages := list(dict.fromkeys(code for cells in table.values() for code in cells))):
        remedy = (
            f"Head each column with a language's code, such as {' or '.join(list(addition.catalogue.languages)[1:3])}."
        )
        raise InputError(f"has no word in a column of a known language. {remedy}", file=source)
    addition.preview["Translations"] = f"{len(table):,} concepts in {', '.join(languages)}"
    if absent := [code for code in languages if code not in addition.params.of(GenderSettings).corpora]:
        addition.warnings.append(f"the study has no corpus of {', '.join(absent)} yet, so those words are not used.")
    joined = {} if addition.options.replace else read_translations(addition.workspace.input_or_default(TRANSLATIONS))
    for concept, cells in table.items():
        joined[concept] = joined.get(concept, {}) | cells
    columns = list(dict.fromkeys(name for cells in joined.values() for name in cells))
    rows = [[concept, *(cells.get(name, "") for name in columns)] for concept, cells in joined.items()]
    addition.write(TRANSLATIONS, partial(write_table, rows=[["concept", *columns], *rows]))
