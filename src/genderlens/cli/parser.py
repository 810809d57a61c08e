"""The commands and their options."""

from argparse import ArgumentParser
from pathlib import Path

from genderlens.cli.commands import add_command
from genderlens.cli.parser_add import add_kinds
from genderlens.pipeline.profiles import PROFILES


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="genderlens", description="Experiments on grammatical gender and on gender bias over time."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    run = add_command(commands, "run", "studies:run", "run the studies, and print the result table")
    run.add_argument("--study", choices=["gender", "bias"], help="only this study (default: both)")
    fetch = add_command(
        commands, "fetch", "studies:fetch", "ready the workspace and its data, so that `dvc repro` works"
    )
    for command in (run, fetch):
        command.add_argument(
            "--profile", choices=list(PROFILES), help="the data and its size (default: as in params.yaml)"
        )
        command.add_argument(
            "--set",
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="change a key of params.yaml; may be repeated",
        )

    add_kinds(commands.add_parser("add", help="add your corpus, language, vectors or word list to the study"))
    add_command(commands, "init", "workspace:init", "lay out a workspace here, and get no data")
    status = add_command(commands, "status", "workspace:status", "say which stages are stale, and why")
    status.add_argument("--json", action="store_true", help="print the answer as one JSON object")
    add_command(commands, "sync", "workspace:sync", "publish the stored results that MLflow lacks")

    ui = add_command(commands, "ui", "servers:ui", "serve the MLflow and Prefect UIs on loopback")
    ui.add_argument("--mlflow-port", type=int, default=5000, metavar="PORT", help="default: %(default)s")
    serve = add_command(commands, "serve", "servers:serve", "register the Prefect deployments, and run a worker")
    serve.add_argument("--name", default="local", help="the name in FLOW/NAME (default: %(default)s)")
    for command in (ui, serve):
        command.add_argument("--prefect-port", type=int, default=4200, metavar="PORT", help="default: %(default)s")

    extract = add_command(commands, "extract", "extract:extract", "print the plain text of a corpus")
    extract.add_argument(
        "file",
        type=Path,
        metavar="FILE",
        help="a Wikipedia dump, TEI, plain text or CoNLL-U: a file, a folder or an archive",
    )

    tagger = commands.add_parser("tagger", help="train or evaluate the built-in tagger")
    actions = tagger.add_subparsers(title="commands", metavar="COMMAND", required=True)
    train = add_command(actions, "train", "tagging:train", "train the tagger on CoNLL-U")
    train.add_argument("files", type=Path, nargs="+", metavar="FILE")
    train.add_argument(
        "--language", required=True, help="the language's code; one in the catalogue brings its spelling"
    )
    train.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    evaluate = add_command(actions, "evaluate", "tagging:evaluate", "print lemma, tag and gender accuracy on CoNLL-U")
    evaluate.add_argument("model", type=Path, metavar="MODEL")
    evaluate.add_argument("file", type=Path, metavar="FILE")

    annotate = add_command(commands, "annotate", "tagging:annotate", "lemmatise and tag a corpus, and print CoNLL-U")
    annotate.add_argument("file", type=Path, metavar="FILE", help="as for extract, and the tokens of CoNLL-U are kept")
    annotate.add_argument("--model", type=Path, required=True)

    probe = add_command(commands, "probe", "vectors:probe", "test whether any word vectors predict nouns' gender")
    dimension = add_command(commands, "dimension", "vectors:dimension", "find the gender dimension of any word vectors")
    probe.add_argument(
        "--train", type=Path, required=True, metavar="LEXICON", help="the nouns to learn from, as for --eval"
    )
    for command, example in ((probe, "gender.probe.epochs=20"), (dimension, "gender.dimension.top=10")):
        command.add_argument(
            "vectors",
            type=Path,
            metavar="VECTORS",
            help="word2vec (text or binary), GloVe or fastText .vec; plain, gzip, bzip2, xz or zip",
        )
        command.add_argument(
            "--eval",
            type=Path,
            required=True,
            metavar="LEXICON",
            help="the nouns to test on: a table with the columns word and gender (m or f)",
        )
        _add_json_and_set(command, example)
    probe.add_argument(
        "--cross-validate",
        action="append_const",
        dest="set",
        const="gender.verdict.cross_validation=true",
        help="add a second verdict with more power, from both lexicons together",
    )
    dimension.add_argument(
        "--closed-form",
        action="append_const",
        dest="set",
        const="gender.dimension.method=closed_form",
        help="take the exact solution in place of the paper's Algorithm 1",
    )

    _add_bias(add_command(commands, "bias", "bias:bias", "trace words along the gender direction of any dated corpus"))

    stanza = commands.add_parser("stanza", help="get Stanza's pretrained models")
    actions = stanza.add_subparsers(title="commands", metavar="COMMAND", required=True)
    download = add_command(actions, "download", "stanza_models:download", "download the models of one language")
    download.add_argument("language", metavar="LANGUAGE", help="Stanza's code for it")
    download.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
    download.add_argument("--package", help="Stanza's name for a set of models (default: its default)")

    stage = add_command(commands, "stage", "stage:stage", "run one stage of dvc.yaml (DVC calls this)")
    stage.add_argument("name", metavar="STAGE")
    return parser


def _add_bias(bias: ArgumentParser) -> None:
    bias.add_argument(
        "corpus",
        metavar="CORPUS",
        help="a table with the columns year and text, a folder or archive of dated files, a name from the catalogue "
        "(un-debates, sotu), or a saved model",
    )
    bias.add_argument("--words", action="append", required=True, metavar="A,B", help="the words to trace")
    bias.add_argument(
        "--pairs",
        type=Path,
        metavar="FILE",
        help="word pairs under a header that names the two poles (default: data/pairs.tsv, or English pairs)",
    )
    for option, name, what in (
        ("--occupations", "garg-occupations", "correlate occupations' bias with a table of year, occupation and share"),
        ("--weat", "weat", "run the word embedding association tests of a JSON file"),
    ):
        bias.add_argument(option, nargs="?", const=name, metavar="FILE", help=f"{what} (without FILE: the published)")
    bias.add_argument("--method", choices=["smoothing", "filtering", "point"], help="default: smoothing")
    bias.add_argument(
        "-o", "--output", type=Path, metavar="FOLDER", help="write a report, figures, tables and the model here"
    )
    bias.add_argument("--no-cache", action="store_true", help="reuse no earlier fit, and keep none for later calls")
    _add_json_and_set(bias, "bias.counts.period_years=5")


def _add_json_and_set(command: ArgumentParser, example: str) -> None:
    command.add_argument("--json", action="store_true", help="print the result as one JSON object")
    command.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"change a setting for this call alone, as in {example}; may be repeated",
    )
