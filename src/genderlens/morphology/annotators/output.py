"""Whole CoNLL-U for people and other tools: numbered sentences, their text, and every token as it was written."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise

import regex

from genderlens.batching import batches
from genderlens.corpus.conllu import MISSING, NO_SPACE, Contraction, Sentence, format_conllu
from genderlens.morphology.tagger.model import Tagger

_BATCH_LETTERS = 1_000_000
_CACHED_TYPES = 1 << 17
_LETTER_WITH_MARKS = regex.compile(r"\p{Lm}*[\p{L}\p{M}][\p{M}\p{Lm}]*|.")


def annotate_text(tagger: Tagger, paragraphs: Iterable[str], dropped: Counter[str]) -> Iterator[Sentence]:
    """Split and tag running text. Each sentence has its `rows`, in which the tokens are spelled as in the text."""
    respell = lru_cache(_CACHED_TYPES)(tagger.spelling.apply)
    for batch in batches(paragraphs, len, _BATCH_LETTERS):
        sentences = list(tagger.annotate(batch))
        tokens = (token for sentence in sentences for token, _ in sentence.tokens())
        runs = [run for paragraph in batch for run in paragraph.split()]
        if vanished := sum(not respell(run) for run in runs):
            dropped["lone marks that the language's spelling drops"] += vanished
        written = _written_tokens(runs, tokens, respell)
        for sentence in sentences:
            yield _with_rows(sentence, written, respell, ranges=tagger.tokeniser.ranges)


def _written_tokens(
    runs: Iterable[str], tokens: Iterator[str], respell: Callable[[str], str]
) -> Iterator[tuple[str, bool]]:
    """Yield each token as the runs between spaces spell it, and whether a space follows it."""
    for run in runs:
        pieces, left = [], len(respell(run))
        while left > 0:
            pieces.append(next(tokens))
            left -= len(pieces[-1])
        for place, piece in enumerate(_cut_like(run, pieces, respell) or pieces, 1):
            yield piece, place == len(pieces)


def _cut_like(written: str, pieces: list[str], respell: Callable[[str], str]) -> list[str]:
    """Cut the text where its respelling was cut into `pieces`. Return none if a cut falls inside a ligature."""
    if len(pieces) <= 1:
        return [written] if pieces else []
    letters = _LETTER_WITH_MARKS.findall(written)
    places = dict(zip(accumulate(map(len, map(respell, letters))), accumulate(map(len, letters)), strict=True))
    ends = list(accumulate(map(len, pieces)))
    if max(places) != ends[-1] or not all(end in places for end in ends):
        return []
    return [written[start:stop] for start, stop in pairwise([0, *map(places.__getitem__, ends)])]


def _with_rows(
    sentence: Sentence, written: Iterator[tuple[str, bool]], respell: Callable[[str], str], *, ranges: bool
) -> Sentence:
    """Take the sentence's tokens from `written`. Without `ranges`, clitics become tokens with no space between."""
    forms: list[str] = []
    contractions, spaces = [], []
    for token, words in sentence.tokens():
        form, spaced = next(written)
        if len(words) == 1:
            forms.append(form)
        elif not ranges and "".join(words).lower() == token.lower() and (pieces := _cut_like(form, words, respell)):
            forms += pieces
            spaces += [False] * (len(words) - 1)
        else:
            contractions.append(Contraction(form, len(forms), len(forms) + len(words)))
            forms += words
        spaces.append(spaced)
    respelled = [word._replace(form=form) for word, form in zip(sentence.words, forms, strict=True)]
    result = Sentence(respelled, contractions)
    result.rows = format_conllu(result).split("\n")[:-2]
    return _with_spaces(result, spaces)


def _with_spaces(sentence: Sentence, spaces: Sequence[bool]) -> Sentence:
    """Add SpaceAfter=No to the rows of the tokens that no space follows."""
    rows = list(sentence.rows)
    for place, spaced in zip(sentence.token_rows(), spaces, strict=True):
        if not spaced:
            before, _, misc = rows[place].rpartition("\t")
            rows[place] = f"{before}\t{NO_SPACE}" if misc == MISSING else f"{rows[place]}|{NO_SPACE}"
    return replace(sentence, rows=rows)


def format_annotation(sentences: Iterable[Sentence]) -> Iterator[str]:
    """Yield sentences that have `rows` as CoNLL-U, with their words' lemmas and tags, and all else as it is there.

    Each gets the `sent_id`, `text` and `SpaceAfter` that it lacks.
    """
    taken: set[str] = set()
    number = 0
    for sentence in sentences:
        comments, number = list(sentence.comments), number + 1
        if given := sentence.comment("sent_id"):
            taken.add(given)
        else:
            while str(number) in taken:
                number += 1
            place = next((at for at, line in enumerate(comments) if not line.startswith("# new")), len(comments))
            comments.insert(place, f"# sent_id = {number}")
        if not sentence.comment("text"):
            comments.append(f"# text = {sentence.text}")
        yield "\n".join([*comments, *_tagged_rows(_spaced_as_its_text(sentence))]) + "\n\n"


def _spaced_as_its_text(sentence: Sentence) -> Sentence:
    """Take SpaceAfter from the `# text` comment, if no row has it and the comment spells the tokens."""
    if not sentence.comment("text") or any("SpaceAfter=" in row for row in sentence.rows):
        return sentence
    return _with_spaces(sentence, spaces) if (spaces := sentence.spaces()) else sentence


def _tagged_rows(sentence: Sentence) -> Iterator[str]:
    words = iter(sentence.words)
    for row in sentence.rows:
        cells = [cell or MISSING for cell in row.split("\t")]
        cells[0] = cells[0].strip()
        if cells[0].isdigit():
            _, cells[2], tag = next(words)
            cells[3], _, features = tag.partition("|")
            cells[5] = features or MISSING
        yield "\t".join(cells)
