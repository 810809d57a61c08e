"""How annotation's time and memory grow with ten times the corpus.

    GENDERLENS_MIRROR=... python benchmarks/scaling.py LANGUAGE MODEL [--words 840000]

The small text is the start of the large one. No text is repeated, so new word types keep arriving.
"""

import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path

from annotation import builtin, timed, write_text


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("language", help="one with ten times --words in the profile multilingual: es, fr or pl")
    parser.add_argument("model", type=Path, help="its trained tagger")
    parser.add_argument("--words", type=int, default=840_000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        small, large = (
            timed(builtin, arguments.model, write_text(arguments.language, words, folder / "text.txt", folder))
            for words in (arguments.words, 10 * arguments.words)
        )
    for timing in (small, large):
        print(f"{timing.tokens:,} tokens: {timing.seconds:.1f} s, {timing.megabytes:.0f} MB")
    time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
    print(
        f"{large.tokens / small.tokens:.2f} times the tokens: {time:.2f} times the time, {memory:.2f} times the memory"
    )
    return 0 if time <= 11 and memory <= 1.5 else 1


if __name__ == "__main__":
    sys.exit(main())
