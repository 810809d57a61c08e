"""A language's evaluation nouns: those of its word list, and the user's own."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from genderlens.errors import InputError, UnavailableError
from genderlens.intake.addition import Addition
from genderlens.morphology.gender import FEMININE
from genderlens.morphology.own_lexicon import read_gendered_words
from genderlens.morphology.wordlists import read_concepts, read_northeuralex, respelling
from genderlens.pipeline.catalogue import Language
from genderlens.pipeline.graph_builder import CONCEPTS, own_nouns_path
from genderlens.storage import write_table


def known_language(addition: Addition, code: str) -> Language:
    if code not in (languages := addition.catalogue.languages):
        raise InputError(
            f"--language cannot be {code!r}. Use one of {', '.join(languages)}, or add it with "
            "`genderlens add language`."
        )
    return languages[code]


def wordlist_nouns(addition: Addition, language: Language) -> list[str]:
    """Raises InputError if the word list is out of reach, or lacks the language."""
    if not language.wordlist or (dataset := addition.catalogue.datasets[language.wordlist]).builtin:
        return []
    concepts = read_concepts(addition.workspace.input_or_default(CONCEPTS))
    path, respell = addition.inputs.obtain(language.wordlist, dataset), respelling(language.spelling, language.nouns)
    return list(read_northeuralex(path, language=language.wordlist_code or "", concepts=concepts, respell=respell))


def listed_nouns(addition: Addition, code: str, language: Language) -> list[str]:
    """As far as they are at hand."""
    try:
        listed = wordlist_nouns(addition, language)
    except UnavailableError as error:
        addition.warnings.append(f"the word list's coverage is not shown, and a run will need that list: {error}")
        listed = []
    return list(dict.fromkeys([*listed, *_own_nouns(addition, code, language)]))


def take_nouns(addition: Addition, source: Path, code: str, language: Language) -> list[str]:
    """Join a lexicon to the language's own nouns, or with --replace put it in their place. Returns its words."""
    nouns = read_gendered_words(source, respell=respelling(language.spelling, language.nouns))
    if not nouns:
        raise InputError("lists no masculine or feminine noun. Add rows under its header.", file=source)
    earlier = {} if addition.options.replace else _own_nouns(addition, code, language)
    for word in sorted(nouns.keys() & earlier.keys()):
        if nouns[word] != earlier[word]:
            raise InputError(
                f"{word!r} is {nouns[word]} here and {earlier[word]} in {own_nouns_path(code)}. Mend one, or give "
                "--replace to keep this list alone.",
                file=source,
            )
    addition.write(own_nouns_path(code), partial(write_table, rows=[("word", "gender"), *(earlier | nouns).items()]))
    addition.preview["Your nouns"] = describe_nouns(nouns) + f", beside {len(earlier):,} earlier" * bool(earlier)
    return list(nouns)


def describe_nouns(nouns: Mapping[str, str]) -> str:
    return f"{len(nouns):,} ({list(nouns.values()).count(FEMININE):,} feminine)"


def _own_nouns(addition: Addition, code: str, language: Language) -> dict[str, str]:
    path = addition.workspace.root / own_nouns_path(code)
    return read_gendered_words(path, respell=respelling(language.spelling, language.nouns)) if path.exists() else {}
