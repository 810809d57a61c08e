"""`genderlens tagger` and `genderlens annotate`."""

from argparse import Namespace
from collections import Counter
from itertools import chain

from genderlens.corpus.conllu import format_conllu, read_conllu
from genderlens.corpus.documents import read_documents
from genderlens.errors import InputError
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.tagger.evaluation import evaluate_tagger
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import train_tagger
from genderlens.pipeline.console import progress_bar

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
    with progress_bar("tagger") as progress:
        tagger, _ = train_tagger(sentences, TaggerSettings(), language=arguments.language, progress=progress)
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
    if ".conllu" in map(str.lower, arguments.file.suffixes):
        sentences = tagger.tag(read_conllu(arguments.file))
    else:
        sentences = tagger.annotate(chain.from_iterable(read_documents(arguments.file, Counter())))
    for sentence in sentences:
        print(format_conllu(sentence), end="")
