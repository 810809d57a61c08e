"""`genderlens tagger` and `genderlens annotate`."""

from argparse import Namespace
from collections import Counter
from itertools import chain
from pathlib import Path

from genderlens.corpus.conllu import format_conllu, read_conllu
from genderlens.corpus.documents import holds_conllu, read_documents, read_sentences
from genderlens.errors import InputError
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.evaluation import evaluate_tagger
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import train_tagger
from genderlens.pipeline.console import progress_bar
from genderlens.pipeline.workspace import Workspace

_SCORES = {
    "lemma": "Lemma, all tokens",
    "unseen_lemma": "Lemma, unseen tokens",
    "part_of_speech": "Part of speech",
    "tag": "Whole tag",
    "noun_gender": "Noun gender",
}


def train(arguments: Namespace) -> None:
    output = arguments.output
    if output.is_dir() or any(output.resolve() == path.resolve() for path in arguments.files):
        raise InputError("is a folder or one of the treebanks. Give -o the name of a new file.", file=output)
    sentences = [sentence for path in arguments.files for sentence in read_conllu(path)]
    known = Workspace.find(Path.cwd()).catalogue().languages.get(arguments.language)
    spelling = known.spelling if known else Spelling()
    with progress_bar("tagger") as progress:
        tagger, _ = train_tagger(
            sentences, TaggerSettings(), language=arguments.language, spelling=spelling, progress=progress
        )
    tagger.save(output)
    print(f"Trained on {sum(len(sentence.words) for sentence in sentences):,} tokens: {output}")


def evaluate(arguments: Namespace) -> None:
    scores = evaluate_tagger(Tagger.load(arguments.model), list(read_conllu(arguments.file)))
    if not scores:
        raise InputError("has no word with a lemma and a part of speech. Give annotated CoNLL-U.", file=arguments.file)
    for key, label in _SCORES.items():
        if tokens := scores.get(f"{key}_tokens"):
            print(f"{label:<22}{scores[f'{key}_accuracy']:>8.2%}  of {tokens:,} tokens")


def annotate(arguments: Namespace) -> None:
    tagger = Tagger.load(arguments.model)
    if holds_conllu(arguments.file):
        sentences = tagger.tag(read_sentences(arguments.file, Counter()))
    else:
        sentences = tagger.annotate(chain.from_iterable(read_documents(arguments.file, Counter())))
    for sentence in sentences:
        print(format_conllu(sentence), end="")
