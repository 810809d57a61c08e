"""Stanza as an annotator. It loads models from a folder, and never contacts the network.

Text is tokenised first and tagged afterwards, so that the tagger meets only sentences and words of bounded length.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from genderlens.batching import batches
from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from genderlens.gpu import use_gpu
from genderlens.morphology.annotators.settings import StanzaSettings
from genderlens.morphology.annotators.stanza_models import PROCESSORS, download_command, find_models, quiet
from genderlens.morphology.shards import MAX_SENTENCE_TOKENS, Shard
from genderlens.morphology.spelling import Spelling

MAX_PARAGRAPH_LETTERS = 10_000
MAX_WORD_LETTERS = 100
"""Stanza pads every word of a batch to the longest."""

_GPU_BYTES = 2 * 10**9  # an allowance for a language's models and a batch, which is assumed and not measured
_LETTERS_PER_WORD = 10  # what counts as a word in text without spaces
_BREAKS = (re.compile(r".*[.!?…] ", re.DOTALL), re.compile(r".* ", re.DOTALL))
_OVERLONG = "<UNK>"  # what Stanza's tokeniser puts in place of a very long token


def uses_gpu(settings: StanzaSettings) -> bool:
    """Tell whether Stanza will run on a GPU. It loads no model."""
    return use_gpu(settings.device, setting="gender.stanza.device", task="Stanza", needed_bytes=_GPU_BYTES)


def cut_paragraph(paragraph: str, limit: int = MAX_PARAGRAPH_LETTERS) -> Iterator[str]:
    """Yield pieces of at most `limit` letters, cut after a full stop if possible, or else after a space."""
    start = 0
    while len(paragraph) - start > limit:
        matches = (pattern.match(paragraph, start, start + limit) for pattern in _BREAKS)
        stop = next((match.end() for match in matches if match), start + limit)
        yield paragraph[start:stop]
        start = stop
    if start < len(paragraph):
        yield paragraph[start:]


class StanzaAnnotator:
    def __init__(self, models: Path, language: str, settings: StanzaSettings, spelling: Spelling = Spelling()) -> None:
        """`language` is Stanza's code. `models` is laid out as `genderlens stanza download` does it."""
        self.language = language
        self.spelling = spelling
        self._batch_words = settings.batch_words
        self._pipeline = _load(models, language, settings)

    def annotate_shard(self, text: str, dropped: Counter[str]) -> Shard:
        """Split paragraphs, one on each line, into sentences and words, and tag them."""
        return Shard.from_sentences(self.annotate(text.split("\n"), dropped))

    def annotate(self, paragraphs: Iterable[str], dropped: Counter[str] | None = None) -> Iterator[Sentence]:
        """Split running text into sentences and words, and tag them. Each sentence has its `# text` comment."""
        dropped = Counter() if dropped is None else dropped
        groups = batches(self._pieces(paragraphs, dropped), _estimate_words, self._batch_words)
        return self.tag((sentence for batch in groups for sentence in self._tokenise(batch, dropped)), dropped)

    def tag(self, sentences: Iterable[Sentence], dropped: Counter[str] | None = None) -> Iterator[Sentence]:
        """Keep each sentence's tokens, and predict their lemmas and tags."""
        dropped = Counter() if dropped is None else dropped
        for batch in batches(sentences, lambda sentence: len(sentence.words) or 1, self._batch_words):
            longest, forms = MAX_SENTENCE_TOKENS, (sentence.forms for sentence in batch)
            parts = (each[start : start + longest] for each in forms for start in range(0, len(each), longest))
            words = (word for group in batches(parts, len, self._batch_words) for word in self._tag(group, dropped))
            for sentence in batch:
                yield replace(sentence, words=list(islice(words, len(sentence.words))))

    def _pieces(self, paragraphs: Iterable[str], dropped: Counter[str]) -> Iterator[str]:
        for paragraph in paragraphs:
            text = normalise(self.spelling.apply(normalise(paragraph)))
            if len(text) > MAX_PARAGRAPH_LETTERS:
                dropped["long paragraphs cut"] += 1
            yield from cut_paragraph(text)

    def _tokenise(self, paragraphs: list[str], dropped: Counter[str]) -> Iterator[Sentence]:
        text = "\n\n".join(paragraphs)
        with quiet():
            document = self._pipeline(text, processors="tokenize")
        for found in document.sentences:
            sentence, first = Sentence(), 0
            for token in found.tokens:
                if not sentence.words:
                    first = token.start_char
                self._add_token(sentence, token, text, dropped)
                ends = token is found.tokens[-1]
                if sentence.words and (ends or len(sentence.words) >= MAX_SENTENCE_TOKENS):
                    if not ends:
                        dropped["long sentences cut"] += 1
                    sentence.comments.append(f"# text = {normalise(text[first : token.end_char])}")
                    yield sentence
                    sentence = Sentence()

    def _add_token(self, sentence: Sentence, token: Any, text: str, dropped: Counter[str]) -> None:
        overlong = token.text == _OVERLONG
        written = normalise(text[token.start_char : token.end_char] if overlong else token.text)
        forms = [form for word in token.words if (form := normalise(self.spelling.apply(word.text)))]
        if len(forms) > 1 and not overlong:
            sentence.contractions.append(Contraction(written, len(sentence.words), len(sentence.words) + len(forms)))
            sentence.words.extend(map(Word, forms))
        elif written:
            if "MWT=Yes" in (token.misc or ""):
                dropped["contractions left whole, for want of an mwt model"] += 1
            sentence.words.append(Word(written))

    def _tag(self, sentences: list[list[str]], dropped: Counter[str]) -> list[Word]:
        from stanza import Document

        rows = [[{"text": self.spelling.word(form)[:MAX_WORD_LETTERS]} for form in forms] for forms in sentences]
        with quiet():
            document = self._pipeline(Document(rows), processors="pos,lemma")
        words = []
        for forms, sentence in zip(sentences, document.sentences, strict=True):
            for form, word in zip(forms, sentence.words, strict=True):
                lemma = _choose_lemma(form, word.lemma, dropped)
                words.append(Word(form, self.spelling.word(lemma), _join_tag(word.upos, word.feats)))
        return words


def _load(models: Path, language: str, settings: StanzaSettings) -> Any:
    device = "cuda" if uses_gpu(settings) else "cpu"
    find_models(models, language, settings.package)
    import stanza

    try:
        with quiet():
            return stanza.Pipeline(
                language,
                dir=str(models),
                package=settings.package,
                processors=PROCESSORS,
                device=device,
                download_method=None,
                pos_batch_maximum_tokens=settings.batch_words,
                lemma_store_results=False,  # a shard's result must not depend on the shards before it
            )
    except ImportError as error:
        raise InputError(f"Stanza's package {settings.package!r} needs another library. {error}") from error
    except Exception as error:  # torch raises errors of many kinds for a damaged file
        cause = str(error).strip().partition("\n")[0][:200] or type(error).__name__
        raise InputError(
            f"Stanza cannot load its models of {language!r} on {device} ({cause}). If they are damaged or from another "
            f"version of Stanza, remove them and run `{download_command(models, language, settings.package)}`.",
            file=models,
        ) from error


def _choose_lemma(form: str, lemma: str | None, dropped: Counter[str]) -> str:
    if len(form) > MAX_WORD_LETTERS:
        dropped["lemmas of very long words, replaced by the form"] += 1
        return form
    if lemma and "|" in lemma and "|" not in form:
        dropped["alternative lemmas, replaced by the first"] += 1
        lemma = next(filter(None, lemma.split("|")), None)
    if not (lemma := normalise(lemma or "")):
        dropped["missing lemmas, replaced by the form"] += 1
    return lemma or form


def _join_tag(upos: str | None, feats: str | None) -> str:
    """Write a tag as treebanks do. A weak model may predict Stanza's padding symbols, such as <PAD>."""
    features = [feature for feature in (feats or "").split("|") if "=" in feature and "<" not in feature]
    return "|".join([upos if upos and upos.isalpha() else "X", *sorted(features, key=str.lower)])


def _estimate_words(text: str) -> int:
    return max(text.count(" ") + 1, len(text) // _LETTERS_PER_WORD)
