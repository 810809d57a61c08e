"""The options of `genderlens add`."""

from argparse import ArgumentParser
from pathlib import Path

from genderlens.cli.commands import add_command


def add_kinds(add: ArgumentParser) -> None:
    kinds = add.add_subparsers(title="what to add", metavar="KIND", required=True)
    corpus = add_command(kinds, "corpus", "add:corpus", "add dated texts, or with --language a language's running text")
    corpus.add_argument("path", type=Path, metavar="PATH", help="a file, a folder or an archive")
    corpus.add_argument("--language", metavar="CODE", help="for the gender study, in this language")
    corpus.add_argument("--words", action="append", metavar="A,B", help="the words to follow in dated texts")
    for column in ("date", "text"):
        corpus.add_argument(f"--{column}-column", metavar="NAME", help="if it has none of the usual names")

    language = add_command(kinds, "language", "add:language", "add a language of Universal Dependencies")
    language.add_argument("code", metavar="CODE", help="its ISO code, such as ca")
    language.add_argument(
        "--treebank",
        dest="treebanks",
        type=Path,
        nargs="+",
        action="extend",
        required=True,
        metavar="PATH",
        help="a treebank's folder or archive, or its .conllu files",
    )
    language.add_argument("--corpus", type=Path, metavar="PATH", help="running text (default: the treebank's own)")
    language.add_argument(
        "--nouns", type=Path, metavar="LEXICON", help="inanimate nouns, with the columns word and gender"
    )
    language.add_argument("--name", help="its name in the report (default: that of the code)")
    language.add_argument("--wordlist-code", metavar="CODE", help="its code in NorthEuraLex (default: ISO 639-3)")

    vectors = add_command(kinds, "vectors", "add:vectors", "add word vectors that were trained elsewhere")
    vectors.add_argument("path", type=Path, metavar="VECTORS", help="word2vec, GloVe or fastText .vec")
    vectors.add_argument("--language", metavar="CODE", help="test them on the nouns of this language of the study")
    vectors.add_argument("--train", type=Path, metavar="LEXICON", help="or learn from these nouns")
    vectors.add_argument("--eval", type=Path, metavar="LEXICON", help="and test on these")

    wordlist = add_command(kinds, "wordlist", "add:wordlist", "add nouns, pairs, words to follow, occupations or WEATs")
    wordlist.add_argument("path", type=Path, metavar="FILE")
    wordlist.add_argument(
        "--as",
        dest="kind",
        choices=["nouns", "pairs", "words", "occupations", "associations"],
        help="default: what its header tells",
    )
    wordlist.add_argument("--language", metavar="CODE", help="of nouns (default: your only language)")

    for kind in (corpus, vectors, wordlist):
        kind.add_argument("--name", help="its name in the settings (default: from the file's)")
    for kind in (corpus, language, vectors, wordlist):
        for option in ("title", "licence", "credit"):
            kind.add_argument(f"--{option}", metavar="TEXT", help="for the report")
        kind.add_argument("--dry-run", action="store_true", help="only show what was read")
        kind.add_argument("--replace", action="store_true", help="replace what you added under this name")
        kind.add_argument("--beside", action="store_true", help="keep the profile's sample data in the study")
        kind.add_argument("--in-place", action="store_true", help="copy nothing: DVC hashes the files where they are")
