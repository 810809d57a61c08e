"""How well the built-in tagger finds a treebank's words and sentences in its running text.

    python benchmarks/tokenising.py TREEBANK... [--folds 5]

Each fold of consecutive sentences is joined into one paragraph, and is split by a tagger trained on the others.
A word or a sentence is right if it stands at the same letters as the treebank's.
"""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import regex

from genderlens.corpus.conllu import Sentence, read_conllu
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.tagger.training import train_tagger


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("treebanks", type=Path, nargs="+")
    parser.add_argument("--folds", type=int, default=5)
    arguments = parser.parse_args()
    print("treebank | words | word F1 | sentence F1")
    for path in arguments.treebanks:
        treebank = list(read_conllu(path))
        right, total = Counter[str](), Counter[str]()
        for start, stop in pairwise(len(treebank) * fold // arguments.folds for fold in range(arguments.folds + 1)):
            tagger, _ = train_tagger(treebank[:start] + treebank[stop:], TaggerSettings(epochs=1), language="xx")
            gold = list(map(tagger.spelling.respell, treebank[start:stop]))
            found = list(tagger.annotate([" ".join(sentence.text for sentence in treebank[start:stop])]))
            for unit, items in (("words", words), ("sentences", sentences)):
                right[unit] += 2 * (items(gold) & items(found)).total()
                total[unit] += items(gold).total() + items(found).total()
        scores = " | ".join(f"{100 * right[unit] / total[unit]:.1f}" for unit in total)
        print(f"{path.name} | {sum(len(sentence.words) for sentence in treebank):,} | {scores}")


def size(text: str) -> int:
    """Count the letters and digits, which no spelling drops."""
    return len(regex.sub(r"[^\p{Lu}\p{Ll}\p{Lo}\p{N}]", "", text))


def words(text: Sequence[Sentence]) -> Counter[tuple[int, str]]:
    """Return each word with the number of letters before it."""
    found: Counter[tuple[int, str]] = Counter()
    start = 0
    for token, forms in (token for sentence in text for token in sentence.tokens()):
        is_spelled_out = "".join(forms).lower() == token.lower()
        for form, offset in zip(forms, accumulate(map(size, forms), initial=0), strict=False):
            found[start + offset * is_spelled_out, form.lower()] += 1
        start += size(token)
    return found


def sentences(text: Sequence[Sentence]) -> Counter[tuple[int, int]]:
    """Return the letters at which each sentence starts and ends."""
    sizes = (sum(size(token) for token, _ in sentence.tokens()) for sentence in text)
    return Counter(pairwise(accumulate(sizes, initial=0)))


if __name__ == "__main__":
    main()
