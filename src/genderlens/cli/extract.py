"""`genderlens extract`."""

import sys
from argparse import Namespace
from collections import Counter

from genderlens.corpus.documents import read_documents


def extract(arguments: Namespace) -> None:
    """A paragraph on each line, and an empty line between documents."""
    dropped: Counter[str] = Counter()
    documents = paragraphs = words = 0
    for document in read_documents(arguments.file, dropped):
        if documents:
            print()
        documents += 1
        for paragraph in document:
            print(paragraph)
            paragraphs += 1
            words += paragraph.count(" ") + 1
    sys.stdout.flush()
    print(f"Read: {documents} documents, {paragraphs} paragraphs, {words} words", file=sys.stderr)
    for reason, count in dropped.most_common():
        print(f"Left out: {count} {reason}", file=sys.stderr)
