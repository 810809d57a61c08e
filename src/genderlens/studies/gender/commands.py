"""The gender study's own commands. Each imports its libraries when it runs, so that --help answers at once."""

import json
import os
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from genderlens.config.arguments import (
    Commands,
    add_command,
    add_encoding,
    add_group,
    add_json_and_set,
    add_text_column,
)
from genderlens.errors import InputError
from genderlens.phrases import plural

if TYPE_CHECKING:
    from genderlens.workspace.layout import Workspace

T = TypeVar("T")

_SCORES = {
    "lemma": "Lemma, all tokens",
    "unseen_lemma": "Lemma, unseen tokens",
    "part_of_speech": "Part of speech",
    "tag": "Whole tag",
    "noun_gender": "Noun gender",
}


def add_commands(commands: Commands) -> None:
    """Add the commands to the parser."""
    tagger = add_group(commands, "tagger", "train or evaluate the built-in tagger")
    train = add_command(tagger, "train", _train)
    train.add_argument("files", type=Path, nargs="+", metavar="FILE")
    train.add_argument("--language", required=True, help="its code; its spelling is the catalogue's, or is learned")
    train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    evaluate = add_command(tagger, "evaluate", _evaluate)
    evaluate.add_argument("model", type=Path, metavar="MODEL")
    evaluate.add_argument("file", type=Path, metavar="FILE")

    annotate = add_command(commands, "annotate", _annotate)
    annotate.add_argument("file", type=Path, metavar="FILE", help="as for extract; CoNLL-U keeps its tokens and syntax")
    annotate.add_argument("--model", type=Path, required=True)
    add_text_column(annotate)

    probe, dimension = add_command(commands, "probe", _probe), add_command(commands, "dimension", _dimension)
    probe.add_argument("--train", type=Path, required=True, metavar="LEXICON", help="the nouns to learn from")
    formats = "word2vec (text or binary), GloVe or fastText .vec; plain, gzip, bzip2, xz or zip"
    nouns = "the nouns to test on. A lexicon is a table with the columns word and gender (m or f)"
    for command, example in ((probe, "gender.probe.epochs=20"), (dimension, "gender.dimension.top=10")):
        command.add_argument("vectors", type=Path, metavar="VECTORS", help=formats)
        command.add_argument("--eval", type=Path, required=True, metavar="LEXICON", help=nouns)
        add_json_and_set(command, example)
    for command, option, setting, purpose in (
        (probe, "--cross-validate", "verdict.cross_validation=true", "add a verdict from both lexicons together"),
        (dimension, "--closed-form", "dimension.method=closed_form", "take the exact solution, not Algorithm 1's"),
    ):
        command.add_argument(option, action="append_const", dest="set", const=f"gender.{setting}", help=purpose)

    add = (adjectives := add_command(commands, "adjectives", _adjectives)).add_argument
    add("corpus", metavar="CORPUS", help="running text or CoNLL-U: a file, a folder, an archive or a dataset's name")
    add("--language", required=True, metavar="CODE", help="its ISO code, such as es")
    for option, metavar, about in (
        ("--treebank", "PATH", "CoNLL-U to learn the language from (default: the catalogue's)"),
        (
            "--wordnet",
            "FILE",
            "in the Open Multilingual Wordnet's format (default: the catalogue's, or from Wiktionary)",
        ),
    ):
        add(option, type=Path, nargs="+", action="extend", default=[], metavar=metavar, help=about)
    add("--ratings", metavar="FILE", help="a table of English words and their ratings (default: the Glasgow norms)")
    add("--scale", metavar="COLUMN", help="the column of ratings; the Glasgow norms have gender, valence and size")
    add_text_column(adjectives)
    add_json_and_set(adjectives, "gender.adjectives.margin=0.5")

    add = add_command(commands, "noun", _noun).add_argument
    add("words", nargs="+", metavar="WORD")
    add("--language", required=True, metavar="CODE", help="a language of the study")
    add("--json", action="store_true", help="print one JSON object, with a key for each noun")

    for command in (train, evaluate, annotate, probe, dimension, adjectives):
        add_encoding(command)

    download = add_command(add_group(commands, "stanza", "get Stanza's pretrained models"), "download", _download)
    download.add_argument("language", metavar="LANGUAGE", help="Stanza's code for it")
    download.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    download.add_argument("--package", help="Stanza's name for a set of models (default: its default)")


def _train(arguments: Namespace, workspace: "Workspace") -> None:
    """Train the tagger on CoNLL-U."""
    from genderlens.console import progress_bar
    from genderlens.corpus.conllu import read_conllu
    from genderlens.morphology.settings import TaggerSettings
    from genderlens.morphology.tagger.training import train_tagger

    output, code = arguments.output, arguments.language
    if output.is_dir() or any(output.resolve() == path.resolve() for path in arguments.files):
        raise InputError("is a folder or one of the treebanks. Give -o the name of a new file.", file=output)
    _check_output(output)
    sentences = [sentence for path in arguments.files for sentence in read_conllu(path)]
    spelling = known.spelling if (known := workspace.catalogue().languages.get(code)) else None
    with progress_bar("tagger") as progress:
        tagger, _ = train_tagger(sentences, TaggerSettings(), language=code, spelling=spelling, progress=progress)
    _check_output(output)  # a file may have come meanwhile
    tagger.save(output)
    if not known and (changes := tagger.spelling.describe()):
        print(f"Spelling: {changes}", file=sys.stderr)
    print(f"Trained on {sum(len(sentence.words) for sentence in sentences):,} tokens: {output}")


def _check_output(output: Path) -> None:
    """Refuse a path that cannot be written, or that holds anything but an earlier tagger."""
    from genderlens.morphology.tagger.model import holds_tagger

    if os.path.lexists(output) and not holds_tagger(output):
        raise InputError("exists, and is no tagger of genderlens. Give -o another name, or move the file.", file=output)
    folder = next(parent for parent in output.absolute().parents if os.path.lexists(parent))
    if not (folder.is_dir() and os.access(folder, os.W_OK | os.X_OK)):
        raise InputError(
            f"cannot be written, as {folder} is no folder that you may write in. Give -o another path.", file=output
        )


def _evaluate(arguments: Namespace, workspace: "Workspace") -> None:
    """Print lemma, tag and gender accuracy on CoNLL-U."""
    from genderlens.corpus.conllu import read_conllu
    from genderlens.morphology.tagger.evaluation import evaluate_tagger
    from genderlens.morphology.tagger.model import Tagger

    if not (scores := evaluate_tagger(Tagger.load(arguments.model), list(read_conllu(arguments.file)))):
        raise InputError("has no word with a lemma and a part of speech. Give annotated CoNLL-U.", file=arguments.file)
    for key, label in _SCORES.items():
        if tokens := scores.get(f"{key}_tokens"):
            print(f"{label:<22}{scores[f'{key}_accuracy']:>8.2%}  of {tokens:,} tokens")


def _annotate(arguments: Namespace, workspace: "Workspace") -> None:
    """Lemmatise and tag a corpus, and print CoNLL-U."""
    from genderlens.corpus.conllu import EMPTY_NODES, Sentence
    from genderlens.corpus.document import Reading
    from genderlens.corpus.running.documents import holds_conllu, read_annotated, read_documents
    from genderlens.morphology.annotators.output import annotate_text, format_annotation
    from genderlens.morphology.tagger.model import Tagger
    from genderlens.report.reading import reading_lines

    tagger, read, dropped = Tagger.load(arguments.model), Counter[str](), Counter[str]()
    reading = Reading(text_column=arguments.text_column)

    def joined(documents: Iterable[Iterable[T]]) -> Iterator[T]:
        for document in documents:
            read["document"] += 1
            yield from document

    def counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            read.update(sentence=1, word=len(sentence.words))
            yield sentence

    if is_conllu := holds_conllu(arguments.file):
        sentences = tagger.tag(joined(read_annotated(arguments.file, dropped)))
    else:
        sentences = annotate_text(tagger, joined(read_documents(arguments.file, dropped, reading=reading)), dropped)
    sys.stdout.writelines(format_annotation(counted(sentences)))
    sys.stdout.flush()
    sizes = ", ".join(plural(read[unit], unit) for unit in ("document", "sentence", "word"))
    print(f"Read as {'CoNLL-U' if is_conllu else 'running text'}: {sizes}", file=sys.stderr)
    for line in reading_lines(reading.account.facts()):
        print(line, file=sys.stderr)
    del dropped[EMPTY_NODES]  # their rows are printed
    for reason, count in dropped.most_common():
        print(f"Left out: {count:,} {reason}", file=sys.stderr)


def _probe(arguments: Namespace, workspace: "Workspace") -> None:
    """Test whether any word vectors predict nouns' gender."""
    _experiment("probe", "classifier", arguments, workspace, training=arguments.train)


def _dimension(arguments: Namespace, workspace: "Workspace") -> None:
    """Find the gender dimension of any word vectors."""
    _experiment("dimension", "gender-dimension", arguments, workspace)


def _experiment(name: str, kind: str, arguments: Namespace, workspace: "Workspace", **more: Path) -> None:
    from genderlens.config.params_file import parse_assignments
    from genderlens.studies.gender.own_vectors import run_experiment
    from genderlens.studies.gender.report.sentences import worded_vectors
    from genderlens.studies.gender.report.terminal import dimension_text, probe_text
    from genderlens.studies.gender.runs import vector_run

    files = {"vectors": arguments.vectors, "evaluation": arguments.eval, **more}
    result = worded_vectors(run_experiment(name, files, parse_assignments(arguments.set)))
    as_text = probe_text if name == "probe" else dimension_text
    print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else as_text(result), flush=True)
    if workspace.exists:
        run = vector_run(f"{arguments.vectors.name}/{arguments.eval.name}", result, result["settings"])
        workspace.publisher().publish_command(kind, run, files)


def _adjectives(arguments: Namespace, workspace: "Workspace") -> None:
    """Test whether feminine nouns for things attract feminine adjectives."""
    from genderlens.config.params_file import parse_assignments
    from genderlens.console import say
    from genderlens.fingerprints import digest
    from genderlens.studies.gender.own_corpus import analyse_adjectives
    from genderlens.studies.gender.report.terminal import adjectives_text
    from genderlens.studies.gender.runs import adjective_run

    changes = parse_assignments(arguments.set) | (
        {"gender.adjectives.scale": arguments.scale} if arguments.scale else {}
    )
    given = {"treebanks": arguments.treebank, "wordnets": arguments.wordnet, "ratings": arguments.ratings}
    given |= {"text_column": arguments.text_column, "changes": changes}
    result = analyse_adjectives(workspace, arguments.corpus, arguments.language, **given)
    for warning in result["warnings"]:
        say(f"Warning: {warning}")
    print(json.dumps(result, indent=1, allow_nan=False) if arguments.json else adjectives_text(result), flush=True)
    if workspace.exists:
        about = {"language": arguments.language, "corpus": arguments.corpus, **result["settings"]}
        run = adjective_run(f"{Path(arguments.corpus).name}/adjectives", result, about)
        workspace.publisher().publish_command("whorf", run, {}, inputs=digest(result["provenance"]["inputs"]))


def _noun(arguments: Namespace, workspace: "Workspace") -> None:
    """Show a noun's gender, predictions, adjectives, neighbours and sentences."""
    from genderlens.studies.gender.noun_lookup import describe_nouns
    from genderlens.studies.gender.report.terminal import noun_text

    nouns = describe_nouns(workspace, arguments.words, arguments.language)
    as_json = json.dumps({noun["word"]: noun for noun in nouns}, indent=1, ensure_ascii=False)
    print(as_json if arguments.json else "\n\n".join(map(noun_text, nouns)))


def _download(arguments: Namespace, workspace: "Workspace") -> None:
    """Download the models of one language."""
    from genderlens.morphology.annotators.stanza_download import download_models

    files = download_models(arguments.output, arguments.language, arguments.package or "default")
    megabytes = sum(path.stat().st_size for path in files) / 1e6
    print(f"{len(files)} Stanza models of {arguments.language}, {megabytes:,.1f} MB: {arguments.output}")
