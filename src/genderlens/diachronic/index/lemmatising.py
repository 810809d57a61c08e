"""Removes agreement from a dated corpus, while the words for men and for women stay apart."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import count
from pathlib import Path

import numpy as np

from genderlens.corpus.conllu import Word
from genderlens.corpus.text import normalise
from genderlens.diachronic.counts.tokens import GAP
from genderlens.diachronic.words import HYPHEN, spelt, split_compounds
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, MASCULINE, is_noun, is_plural, noun_gender
from genderlens.morphology.leaks.neutral_text import Grammar, neutralise
from genderlens.morphology.strings import offsets_of, ranges
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json

EITHER = "(m/f)"
"""This follows a merged token that would otherwise be spelt as a word for one sex, as the pronouns' is."""

_SEPARATOR = "\u241e"
"""The tagger cuts sentences in its own way, so this symbol stands on a line of its own after each of the index's."""


class NeutralWords:
    """This coder takes the tokens of the condition `neutral`, but keeps the `sexed` words and all nouns' genders."""

    def __init__(
        self, scratch: Path, grammar: Grammar, *, sexed: Collection[str], processes: int, progress: Progress = silent
    ) -> None:
        self._scratch, self._grammar, self._sexed = (
            scratch,
            grammar,
            {spelt(grammar.spelling.word(word)) for word in sexed},
        )
        self._processes, self._progress = processes, progress
        self._lines: list[str] = []
        self._codes: defaultdict[tuple[str, str], int] = defaultdict(count(GAP + 1).__next__, {("", ""): GAP})
        self._about: Json = {}
        self._text = scratch / "sentences.txt"
        self._text.write_text("")

    def add(self, sentence: str) -> bool:
        """Take a sentence if it has letters."""
        if has_words := any(map(str.isalpha, sentence)):
            self._lines.append(f"{normalise(sentence.replace(_SEPARATOR, ' '))}\n{_SEPARATOR}\n")
        if len(self._lines) > 10_000:
            self._flush()
        return has_words

    def blocks(self) -> Iterator[Array]:
        """Annotate and repair the text, and yield its codes shard by shard."""
        self._flush()
        if not self._text.stat().st_size:
            return
        options: Json = {"processes": self._processes, "progress": self._progress}
        text = neutralise(self._text, self._scratch, self._grammar, rare_nouns=True, **options)
        tokens = sexed_tokens(text.repair.count_readings(text.shards()), self._sexed)
        for shard in text.shards():
            readings, places = text.repair.readings(shard)
            coded = [self._coded(word.form, tokens.get((word, token), token)) for word, token in readings]
            sizes = np.array(list(map(len, coded)))
            flat = np.array([code for codes in coded for code in codes], np.int32)
            yield flat[ranges(offsets_of(sizes)[places], sizes[places])]
        self._about = {
            "language": self._grammar.code,
            "spelling": self._grammar.spelling.model_dump(),
            "contractions": {
                whole: _words(" ".join(parts)) for whole, parts in text.contractions.items() if len(parts) > 1
            },
            "genders": {word: noun.gender for word, noun in text.nouns.items() if noun.gender in (MASCULINE, FEMININE)},
        }

    def header(self) -> Json:
        """Return the tokens with their forms, and what is known of the language."""
        words, forms = map(list, zip(*self._codes, strict=True))
        return {"words": words, "forms": forms, "compounds": {}, "grammar": self._about}

    def _flush(self) -> None:
        with self._text.open("a", encoding="utf-8") as stream:
            stream.writelines(self._lines)
        self._lines.clear()

    def _coded(self, form: str, token: str) -> list[int]:
        """Return a token's codes. It has none if it is a number or a mark, and several if it is a contraction."""
        if form == _SEPARATOR:
            return [GAP]
        if not (forms := _words(form)):
            return []
        words = [token] if token.endswith(EITHER) else _words(token) or forms
        return [self._codes[pair] for pair in zip(words, forms if len(forms) == len(words) else words, strict=True)]


def sexed_tokens(readings: Mapping[tuple[Word, str], int], sexed: Collection[str]) -> dict[tuple[Word, str], str]:
    """Return the token of each of the repair's readings once the sexes are parted again.

    A word in `sexed` stays as it is written. A noun whose form has another gender than its lemma takes its own
    singular, so Spanish `enfermeras` becomes `enfermera`. Nothing here depends on a word's contexts.
    """
    genders: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    form_leads, token_leads = Counter[str](), Counter[str]()  # the tokens that are nouns, less the others
    for (word, token), number in readings.items():
        lead = number if _is_noun_reading(word, token) else -number
        form_leads[as_token(word.form)] += lead
        token_leads[token] += lead
        if lead > 0:
            genders[as_token(word.form)][noun_gender(word.tag)] += number
    gender = {form: votes.most_common(1)[0][0] for form, votes in genders.items()}

    def other_gender(word: Word, token: str) -> str | None:
        """A word that the tagger took for an adjective counts as a noun, if both its form and its token mostly are."""
        form = as_token(word.form)
        own = gender[form] if _is_noun_reading(word, token) or min(form_leads[form], token_leads[token]) > 0 else None
        return own if gender.get(token) not in (None, own) else None

    singulars: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (word, token), number in readings.items():
        if own := other_gender(word, token):
            singulars[token, own][as_token(word.form)] += number * (not is_plural(word.tag))

    def token_of(word: Word, token: str) -> str:
        if (form := " ".join(_words(word.form))) in sexed:  # a clitic has a hyphen or an apostrophe
            return form
        if own := other_gender(word, token):
            return singulars[token, own].most_common(1)[0][0]
        return token + EITHER if token in sexed and token_leads[token] < 0 else token

    return {reading: token_of(*reading) for reading in readings}


def _is_noun_reading(word: Word, token: str) -> bool:
    return is_noun(word.tag) and token == as_token(word.lemma)


def _words(text: str) -> list[str]:
    return [word.replace(HYPHEN, "-") for word in split_compounds(text, None)]
