"""Compares the Wikipedia reader with gensim's, on one dump and in one run.

    python benchmarks/extraction.py ../shared/data/wikipedia/itwiki-small-dump.xml.gz

Times are processor time, the best of several alternating rounds. The dump is held in memory, so give a sample.
"""

import bz2
import gzip
import re
import time
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from gensim.corpora.wikicorpus import extract_pages, filter_wiki

from genderlens.corpus.running.documents import read_documents
from genderlens.corpus.wikipedia.wikitext import clean_wikitext

# What a person would see as markup, from MediaWiki's help on formatting. It shares nothing with the cleaner.
MARKUP = {
    "link brackets": r"\[\[|\]\]|\[(https?:)?//",
    "template braces": r"\{\{|\}\}",
    "table": r"\{\||\|\}|\|\||^\s*[|!]",
    "tag or comment": r"</?[A-Za-z][\w:-]*(\s[^>]*)?/?>|<ref|<!--|-->",
    "attribute": r"\b(style|class|align|width|bgcolor|colspan|rowspan|border)\s*=",
    "entity": r"&(#\d+|#x[0-9A-Fa-f]+|[A-Za-z]+);",
    "image": r"\b(thumb|thumbnail|upright|frameless)\b|\b\d+px\b|\.(?i:jpe?g|png|svg|gif|ogg)\b",
    "namespace": r"(?i:\b(file|image|immagine|category|categoria|template)):\S|^[a-z]{2,3}:\S",
    "parameter": r"\|\s*[\w ]+=",
    "address": r"https?://",
    "formula": r"\\[a-z]{3,}[{_^]",
    "switch": r"__[A-Z]+__|#REDIRECT",
    "heading": r"^=+.*=+\s*$",
    "emphasis": r"''",
    "list mark or rule": r"^([*#:;]|----)",
}
TYPOGRAPHY = {"heading", "emphasis", "list mark or rule"}  # gensim leaves these to its tokeniser


def articles(path: Path) -> Iterator[str]:
    with {".gz": gzip.open, ".bz2": bz2.open}.get(path.suffix, open)(path, "rb") as stream:
        yield from (text for _, text, _ in extract_pages(stream, filter_namespaces=("0",)) if text)


def race(label: str, ours: Callable[[], object], theirs: Callable[[], object], rounds: int) -> None:
    times = [[seconds(work) for work in (ours, theirs)] for _ in range(rounds)]
    own, peer = map(min, zip(*times, strict=True))
    print(f"{label}: genderlens {own:.2f} s, gensim {peer:.2f} s; {peer / own:.2f} times as fast")


def seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def describe(label: str, texts: list[str], *, show: bool = False) -> None:
    lines = [line for text in texts for line in text.split("\n") if line.strip()]
    patterns = {kind: re.compile(pattern) for kind, pattern in MARKUP.items()}
    found = [{kind for kind, pattern in patterns.items() if pattern.search(line)} for line in lines]
    marked = sum(map(bool, found))
    serious = sum(bool(kinds - TYPOGRAPHY) for kinds in found)
    words = sum(any(map(str.isalpha, word)) for line in lines for word in line.split())
    print(
        f"{label}: {words:,} words in {len(lines):,} lines; {marked:,} lines ({marked / len(lines):.3%}) hold markup, "
        f"{serious / len(lines):.3%} apart from headings, emphasis and list marks"
    )
    if show:
        for line, kinds in zip(lines, found, strict=True):
            for kind in sorted(kinds):
                place = next(patterns[kind].finditer(line)).start()
                print(f"  {kind}: {line[max(0, place - 50) : place + 50]}")


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("dump", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--show", action="store_true", help="print the markup that genderlens leaves")
    arguments = parser.parse_args()
    pages = list(articles(arguments.dump))
    print(f"{len(pages):,} pages, {sum(map(len, pages)):,} characters of wikitext")

    def ours(dropped: Counter[str]) -> list[str]:
        return ["\n".join(document) for document in read_documents(arguments.dump, dropped)]

    def theirs() -> list[str]:
        return list(map(filter_wiki, articles(arguments.dump)))

    race(
        "Cleaner alone",
        lambda: [clean_wikitext(page, Counter()) for page in pages],
        lambda: list(map(filter_wiki, pages)),
        arguments.rounds,
    )
    race("File to text", lambda: ours(Counter()), theirs, arguments.rounds)
    dropped: Counter[str] = Counter()
    describe("genderlens", ours(dropped), show=arguments.show)
    describe("gensim", theirs())
    print("genderlens left out:", ", ".join(f"{count:,} {reason}" for reason, count in dropped.most_common()))


if __name__ == "__main__":
    main()
