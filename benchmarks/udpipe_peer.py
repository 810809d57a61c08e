"""UDPipe 1 as the built-in tagger's peer. It tags and lemmatises, and does not parse."""

import hashlib
import re
import time
from pathlib import Path

from ufal import udpipe

from genderlens.batching import batches

DEFAULT_ITERATIONS = 20
# The tokeniser is only timed, and further epochs would not change its speed.
_TOKENISER_OPTIONS = "epochs=5"
_WORD_LINE = re.compile(r"^\d+\t", re.MULTILINE)


def can_read(sentence: str) -> bool:
    """UDPipe refuses an empty column, and a form or lemma of over 255 bytes."""
    rows = (line.split("\t") for line in sentence.split("\n") if line[:1].isdigit())
    return all(all(row) and max(len(cell.encode()) for cell in row[1:3]) <= 255 for row in rows)


def train(treebank: Path, cache: Path, *, iterations: int) -> Path:
    """Training is slow, so a model of the very same bytes is taken from `cache`."""
    text = treebank.read_text("utf-8")
    path = cache / f"{hashlib.sha256((_TOKENISER_OPTIONS + text).encode()).hexdigest()[:16]}-{iterations}.udpipe"
    if not path.exists():
        reader, sentences = udpipe.InputFormat.newConlluInputFormat(), udpipe.Sentences()
        error = udpipe.ProcessingError()
        reader.setText(text)
        while reader.nextSentence(sentence := udpipe.Sentence(), error):
            sentences.push_back(sentence)
        _check(error)
        options = _TOKENISER_OPTIONS, f"iterations={iterations}", udpipe.Trainer.NONE
        model = udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options, error)
        _check(error)
        path.write_bytes(model)
    return path


def tag(model: Path, conllu: str) -> str:
    return _process(udpipe.Model.load(str(model)), conllu, source="conllu")


def annotate(model: Path, text: Path, folder: Path) -> tuple[int, float]:
    """Store the text's annotation as CoNLL-U. Returns its tokens, and the seconds that they took."""
    loaded = udpipe.Model.load(str(model))
    tokens, started = 0, time.process_time()
    with text.open(encoding="utf-8") as lines, (folder / "text.conllu").open("w", encoding="utf-8") as stream:
        for paragraphs in batches(lines, len, 100_000):
            stream.write(conllu := _process(loaded, "\n".join(paragraphs), source="tokenize"))
            tokens += len(_WORD_LINE.findall(conllu))
    return tokens, time.process_time() - started


def _process(model: udpipe.Model, text: str, *, source: str) -> str:
    error = udpipe.ProcessingError()
    pipeline = udpipe.Pipeline(model, source, udpipe.Pipeline.DEFAULT, udpipe.Pipeline.NONE, "conllu")
    result = pipeline.process(text, error)
    _check(error)
    return result


def _check(error: udpipe.ProcessingError) -> None:
    if error.occurred():
        raise RuntimeError(error.message)
