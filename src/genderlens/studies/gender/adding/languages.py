"""Adds a language of Universal Dependencies to the gender study, or running text to one of its languages."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from genderlens.corpus.conllu import MISSING, Sentence, format_conllu, parse_conllu
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.corpus.files import is_collection, members
from genderlens.corpus.running.documents import Format, holds_conllu, read_sentences, recognise
from genderlens.corpus.running.extraction import Source
from genderlens.datasets.catalogue import Language, dataset_names, load_catalogue
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, MASCULINE, is_noun, noun_gender
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.spelling_training import learn_spelling
from genderlens.semantics.translations import language_names
from genderlens.storage import Json
from genderlens.studies.gender.adding.nouns import (
    known_language,
    listed_nouns,
    own_languages,
    take_nouns,
    wordlist_nouns,
)
from genderlens.studies.gender.adding.wordnets import take_wordnets
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA
from genderlens.studies.gender.rules import FEWEST_TOKENS, LEAST_COVERAGE
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.addition import Addition, dataset_name
from genderlens.workspace.previews import Contents, coverage, read_text_contents

_WORDLIST = "northeuralex"
_TEST = re.compile(r"(?:^|[-_.])test(?:[-_.]|$)", re.IGNORECASE)
_ONCE_ADDED_BY_USERS = ("de",)
"""These built-in languages give way without --replace, for the scripts that added them before they were built in."""
_HELD_OUT = 10
_SENTENCES_LOOKED_AT = 100


def add_language(
    addition: Addition,
    code: str,
    *,
    treebanks: Sequence[Path],
    corpus: Path | None,
    nouns: Path | None,
    name: str | None,
    wordlist_code: str | None,
    text_column: str | None = None,
    wordnets: Sequence[Path] = (),
) -> None:
    """Add a language with its treebank and nouns. Without a `corpus`, the treebank's own sentences are the text."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", code):
        raise InputError(f"a language's code cannot be {code!r}. Use small letters, as in ca or pt-br.")
    known = addition.catalogue.languages.get(code)
    is_taken = known is not None and not (code in _ONCE_ADDED_BY_USERS and known is load_catalogue().languages[code])
    addition.require_new(is_taken, f"the language {code}", ", or add a corpus to it")
    _, known_code, known_name = language_names(code)
    entry: Json = {"name": name or known_name, "train": [f"{code}-train"], "test": [f"{code}-test"]}
    addition.preview["Language"] = entry["name"]
    parts = _read_treebanks(addition, treebanks)
    for part, sentences in parts.items():
        path = f"data/own/{code}-{part}.conllu"
        addition.write(path, partial(_write_conllu, sentences))
        addition.add_dataset(f"{code}-{part}", path, "treebank", title=f"{entry['name']} treebank, {part}")
    if spelling := learn_spelling(parts["train"]).model_dump(exclude_defaults=True):
        entry["spelling"] = spelling
        addition.preview["Spelling"] = Spelling(**spelling).describe()
    listed = _word_list(addition, entry, wordlist_code or known_code, needed=not nouns or bool(wordlist_code))
    language = Language(**entry)
    listed = list(dict.fromkeys([*listed, *(take_nouns(addition, nouns, code, language) if nouns else ())]))
    if names := take_wordnets(addition, wordnets, code, language):
        entry["wordnets"] = names
    addition.add_language(code, entry)
    respell = language.spelling.for_tokens().word
    words = {word for sentences in parts.values() for sentence in sentences for word in sentence.words}
    lemmas = {as_token(respell(word.lemma)) for word in words if is_noun(word.tag)}
    addition.preview["Nouns in the treebank"] = f"{len(lemmas.intersection(listed)):,} of the {len(listed):,} listed"
    if corpus:
        text = dataset_name(corpus, None, prefix=code, default="corpus")
        if text in (*language.train, *language.test):
            text += "-text"
        take_text(addition, corpus, text, spelling=language.spelling, nouns=listed, text_column=text_column)
    else:
        text, found = f"{code}-treebank", Contents()
        for sentence in parts["train"]:
            found.take(language.spelling.for_tokens().apply(sentence.text))
        addition.add_dataset(text, f"data/own/{code}-train.conllu", "annotated", title=f"{entry['name']} treebank")
        describe_text(addition, found, listed)
    addition.settings["gender.corpora"] = own_languages(addition) | {code: text}


def _read_treebanks(addition: Addition, paths: Sequence[Path]) -> dict[str, list[Sentence]]:
    """Files with `test` in their name are held out, or if there are none, the last tenth of the sentences."""
    train: list[Sentence] = []
    test: list[Sentence] = []
    for path in paths:
        for member in members(path):
            is_released = "not-to-release" not in member.path.parts
            if not is_collection(path) or (is_released and recognise(member) is Format.CONLLU):
                sentences = parse_conllu(member.lines(), member.label, Counter())
                (test if _TEST.search(member.path.name) else train).extend(map(Sentence.without_rows, sentences))
    if not (train and test):
        whole = train or test
        train, test = whole[: -max(1, len(whole) // _HELD_OUT)], whole[-max(1, len(whole) // _HELD_OUT) :]
    genders = Counter(noun_gender(word.tag) for sentence in train for word in sentence.words)
    if not (genders[MASCULINE] and genders[FEMININE]):
        raise InputError(
            f"its {len(train):,} training sentences have {genders[MASCULINE]:,} nouns with Gender=Masc and "
            f"{genders[FEMININE]:,} with Gender=Fem, and the study needs both. Give the .conllu files of a language "
            "with these genders.",
            file=paths[0],
        )
    sizes = [sum(len(sentence.words) for sentence in part) for part in (train, test)]
    addition.preview["Treebank"] = "{:,} tokens to train on, and {:,} to test on".format(*sizes)
    if sizes[1] > sizes[0]:
        addition.warnings.append(
            f"more text is held out ({sizes[1]:,} tokens) than the tagger trains on ({sizes[0]:,}), as every file with "
            "test in its name is held out. Add the treebank's train file, or rename a large test file."
        )
    addition.preview["Its nouns"] = f"{genders[MASCULINE]:,} masculine and {genders[FEMININE]:,} feminine tokens"
    return {"train": train, "test": test}


def _word_list(addition: Addition, entry: Json, code: str, *, needed: bool) -> list[str]:
    """Return the language's words in NorthEuraLex, which `entry` then names."""
    listed = {"wordlist": _WORDLIST, "wordlist_code": code}
    try:
        words = wordlist_nouns(addition, Language.model_validate(entry | listed))
    except InputError as error:
        if needed:
            raise InputError(
                f"NorthEuraLex gives no nouns for the code {code!r}. Give your own inanimate nouns with --nouns, or "
                f"its code for the language with --wordlist-code. ({error})"
            ) from error
        addition.preview["NorthEuraLex"] = f"not used, as it is out of reach or lacks the code {code}"
        return []
    entry |= listed
    addition.preview["NorthEuraLex"] = f"{len(words):,} words for inanimate things, under the code {code}"
    return words


def _write_conllu(sentences: Iterable[Sentence], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(map(format_conllu, sentences))


def add_text_corpus(addition: Addition, source: Path, *, code: str, name: str | None, text_column: str | None) -> None:
    """Add a corpus after the user's other corpora of that language, and in the place of a public one."""
    language = known_language(addition, code)
    name = dataset_name(source, name, prefix=code, default="corpus")
    corpora = own_languages(addition)
    earlier = [
        each
        for each in dataset_names(corpora.get(code, []))
        if each != name and (addition.options.beside or addition.catalogue.datasets[each].path)
    ]
    addition.settings["gender.corpora"] = corpora | {code: [*earlier, name] if earlier else name}
    nouns = listed_nouns(addition, code, language)
    take_text(addition, source, name, spelling=language.spelling, nouns=nouns, text_column=text_column)
    if earlier:
        addition.preview["Read after"] = f"{', '.join(earlier)}; gender.max_words counts them all"


def take_text(
    addition: Addition,
    source: Path,
    name: str,
    *,
    spelling: Spelling,
    nouns: Collection[str],
    text_column: str | None = None,
) -> None:
    """Preview a corpus, and make it a dataset."""
    gender = addition.params.of(GenderSettings)
    stated = Source(source, encoding=STATED_ENCODING.get(), text_column=text_column)
    found = read_text_contents([stated], spelling.for_tokens(), limit=gender.max_words)
    if not found.words:
        raise InputError("holds no words. Give plain text, a table, TEI, a Wikipedia dump or CoNLL-U.", file=source)
    is_annotated = holds_annotation(source)
    column: Json = {"text_column": text_column} if text_column else {}
    addition.add_file(name, source, "annotated" if is_annotated else "text", **column)
    describe_text(addition, found, nouns)
    addition.preview["Annotation"] = "its own lemmas and tags" if is_annotated else gender.annotator


def holds_annotation(source: Path) -> bool:
    """Tell whether a corpus is CoNLL-U with lemmas and tags."""
    return holds_conllu(source) and any(
        MISSING not in (word.lemma, word.tag)
        for sentence in islice(read_sentences(source, Counter()), _SENTENCES_LOOKED_AT)
        for word in sentence.words
    )


def describe_text(addition: Addition, found: Contents, nouns: Collection[str]) -> None:
    """Preview a text's size and its coverage of the nouns, and warn if either is too small."""
    least = addition.params.of(GenderSettings).skipgram.min_count
    addition.preview |= found.rows()
    if nouns:
        addition.preview["Evaluation nouns"] = coverage(nouns, found.words, least)
    if sum(found.words[noun] >= least for noun in nouns) < LEAST_COVERAGE * len(nouns) / 2:
        addition.warnings.append("few of the evaluation nouns occur. Is the text in this language, and long enough?")
    if found.is_whole and found.words.total() < FEWEST_TOKENS:
        addition.warnings.append(
            f"a language needs {FEWEST_TOKENS:,} tokens, punctuation included. With fewer, the report says "
            f"“{TOO_LITTLE_DATA}” in place of its results."
        )
