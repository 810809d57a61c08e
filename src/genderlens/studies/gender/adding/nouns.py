"""A language's evaluation nouns: those of its word list, and the user's own."""

from functools import partial
from pathlib import Path

from genderlens.corpus.running.extraction import Source
from genderlens.datasets.catalogue import OWN_NOUNS, Language, dataset_names
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.gender import FEMININE
from genderlens.morphology.wordlists import read_concepts, read_gendered_words, read_northeuralex, respelling
from genderlens.storage import write_table
from genderlens.studies.gender.graph import CONCEPTS
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.addition import Addition
from genderlens.workspace.previews import coverage, read_text_contents


def own_languages(addition: Addition) -> dict[str, str | list[str]]:
    """Return `gender.corpora` without its sample data, unless vectors are tested on that language's nouns."""
    gender = addition.params.of(GenderSettings)
    needed = {nouns.language for nouns in gender.vectors.values()}
    samples = {code for code, corpus in gender.corpora.items() if addition.replaces_sample("gender.corpora", corpus)}
    return {code: corpus for code, corpus in gender.corpora.items() if code not in samples - needed}


def add_nouns(addition: Addition, source: Path, code: str | None) -> None:
    """Add evaluation nouns to the language `code`, or else to the only one of the user's own."""
    gender = addition.params.of(GenderSettings)
    if not code:
        own = own_languages(addition)
        if len(own) != 1:
            raise InputError("lists nouns, which belong to one language. Give its code with --language.", file=source)
        (code,) = own
    language = known_language(addition, code)
    addition.preview["Language"] = language.name
    nouns = take_nouns(addition, source, code, language)
    if code not in gender.corpora:
        addition.warnings.append(f"the study has no corpus of {language.name} yet, so these nouns are not used.")
    elif paths := addition.at_hand(names := dataset_names(gender.corpora[code])):
        datasets = zip(paths, (addition.catalogue.datasets[name] for name in names), strict=True)
        sources = [Source(path, each.include, each.encoding, each.text_column) for path, each in datasets]
        found = read_text_contents(sources, language.spelling.for_tokens(), limit=gender.max_words)
        addition.preview["Coverage"] = coverage(nouns, found.words, gender.skipgram.min_count)


def known_language(addition: Addition, code: str) -> Language:
    """Return the catalogue's language with this code, or refuse the code."""
    if code not in (languages := addition.catalogue.languages):
        remedy = f"Use one of {', '.join(languages)}, or add it with `genderlens add language`."
        raise InputError(f"--language cannot be {code!r}. {remedy}")
    return languages[code]


def wordlist_nouns(addition: Addition, language: Language) -> list[str]:
    """Return the nouns of the language's word list. Raise InputError if that is out of reach, or lacks it."""
    if not language.wordlist or (dataset := addition.catalogue.datasets[language.wordlist]).builtin:
        return []
    concepts = read_concepts(addition.workspace.input_or_default(CONCEPTS))
    path, respell = addition.inputs.obtain(language.wordlist, dataset), respelling(language.spelling, language.nouns)
    return list(read_northeuralex(path, language=language.wordlist_code or "", concepts=concepts, respell=respell))


def listed_nouns(addition: Addition, code: str, language: Language) -> list[str]:
    """Return the word list's nouns if it is within reach, and then the user's own."""
    try:
        listed = wordlist_nouns(addition, language)
    except UnavailableError as error:
        addition.warnings.append(f"the word list's coverage is not shown, and a run will need that list: {error}")
        listed = []
    return list(dict.fromkeys([*listed, *_own_nouns(addition, code, language)]))


def take_nouns(addition: Addition, source: Path, code: str, language: Language) -> list[str]:
    """Join a lexicon to the language's own nouns, or with --replace put it in their place. Return its words."""
    nouns = read_gendered_words(source, respell=respelling(language.spelling, language.nouns))
    if not nouns:
        raise InputError("lists no masculine or feminine noun. Add rows under its header.", file=source)
    earlier = {} if addition.options.replace else _own_nouns(addition, code, language)
    for word in sorted(nouns.keys() & earlier.keys()):
        if nouns[word] != earlier[word]:
            raise InputError(
                f"{word!r} is {nouns[word]} here and {earlier[word]} in {OWN_NOUNS.format(code)}. Mend one, or give "
                "--replace to keep this list alone.",
                file=source,
            )
    addition.write(OWN_NOUNS.format(code), partial(write_table, rows=[("word", "gender"), *(earlier | nouns).items()]))
    beside = f", beside {len(earlier):,} earlier" if earlier else ""
    addition.preview["Your nouns"] = f"{len(nouns):,} ({list(nouns.values()).count(FEMININE):,} feminine){beside}"
    return list(nouns)


def _own_nouns(addition: Addition, code: str, language: Language) -> dict[str, str]:
    path = addition.workspace.root / OWN_NOUNS.format(code)
    return read_gendered_words(path, respell=respelling(language.spelling, language.nouns)) if path.exists() else {}
