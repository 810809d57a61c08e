"""Adds running text, or ready CoNLL-U, to a language of the gender study."""

from collections import Counter
from collections.abc import Collection
from itertools import islice
from pathlib import Path

from genderlens.corpus.conllu import MISSING
from genderlens.corpus.running.documents import holds_conllu, read_sentences
from genderlens.datasets.catalogue import dataset_names
from genderlens.errors import InputError
from genderlens.morphology.spelling import Spelling
from genderlens.studies.gender.adding.nouns import known_language, listed_nouns, own_languages
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA
from genderlens.studies.gender.rules import FEWEST_TOKENS, LEAST_COVERAGE
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.addition import Addition, dataset_name
from genderlens.workspace.previews import Contents, coverage, read_text_contents

_SENTENCES_LOOKED_AT = 100


def add_text_corpus(addition: Addition, source: Path, *, code: str, name: str | None) -> None:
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
    take_text(addition, source, name, spelling=language.spelling, nouns=listed_nouns(addition, code, language))
    if earlier:
        addition.preview["Read after"] = f"{', '.join(earlier)}; gender.max_words counts them all"


def take_text(addition: Addition, source: Path, name: str, *, spelling: Spelling, nouns: Collection[str]) -> None:
    """Preview a corpus, and make it a dataset."""
    gender = addition.params.of(GenderSettings)
    found = read_text_contents([source], spelling, limit=gender.max_words)
    if not found.words:
        raise InputError("holds no words. Give plain text, TEI, a Wikipedia dump or CoNLL-U.", file=source)
    is_annotated = holds_conllu(source) and any(
        MISSING not in (word.lemma, word.tag)
        for sentence in islice(read_sentences(source, Counter()), _SENTENCES_LOOKED_AT)
        for word in sentence.words
    )
    addition.add_file(name, source, "annotated" if is_annotated else "text")
    describe_text(addition, found, nouns)
    addition.preview["Annotation"] = "its own lemmas and tags" if is_annotated else gender.annotator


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
