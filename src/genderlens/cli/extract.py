"""`genderlens extract`."""

import sys
from argparse import Namespace
from collections import Counter

from genderlens.corpus.documents import read_documents


def extract(arguments: Namespace) -> None:
    """A paragraph on each line, and an empty line between documents."""
    dropped: Counter[str] = Counter()
    for number, document in enumerate(read_documents(arguments.file, dropped)):
        if number:
            print()
        for paragraph in document:
            print(paragraph)
    for reason, count in dropped.most_common():
        print(f"Left out: {count} {reason}", file=sys.stderr)
