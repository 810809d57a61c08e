"""The built-in tagger against UDPipe: accuracy in each language, and speed from raw text to stored annotation.

    GENDERLENS_MIRROR=... python benchmarks/tagger.py CACHE [--languages es pl] [--speed es] [--iterations 5]

Both train on one file, made from the catalogue's treebanks, and are scored on the test treebank's own tokens. Both
are timed on one core, each in a fresh process. UDPipe's training takes hours, so its models are kept in CACHE.
"""

import math
import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from statistics import mean

import udpipe_peer
from annotation import builtin, dataset_path, timed, write_text

LANGUAGES = ["bg", "es", "fr", "he", "it", "pl", "ro", "ru", "sk"]
_MEASURES = ("lemma_accuracy", "noun_gender_accuracy")


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--speed", nargs="*", choices=LANGUAGES, default=LANGUAGES[1:], help="the languages to time")
    parser.add_argument("--iterations", type=int, default=udpipe_peer.DEFAULT_ITERATIONS, help="of UDPipe's tagger")
    parser.add_argument("--training-words", type=int, default=100_000, help="a larger treebank is thinned evenly")
    parser.add_argument("--words", type=int, default=1_000_000, help="of running text")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)

    print("language | training words | lemma | UDPipe | noun gender | UDPipe")
    models, leads = {}, []
    for code in arguments.languages:
        models[code], lead = compare_accuracy(code, arguments.cache, arguments.training_words, arguments.iterations)
        leads.append(lead)
    by_measure = list(zip(*leads, strict=True))
    for measure, values in zip(_MEASURES, by_measure, strict=True):
        print(f"{measure}: ahead by {mean(values):.2f} points on average, and by {min(values):.2f} at least")

    print("language | tokens | tokens a second | UDPipe | ratio | ratio of the whole processes")
    ratios = [
        compare_speed(code, *models[code], arguments.cache, arguments.words)
        for code in models
        if code in arguments.speed
    ]
    accurate = all(min(values) >= -0.5 and mean(values) > 0 for values in by_measure)
    return 0 if accurate and all(ratio >= 30 for ratio in ratios) else 1


def compare_accuracy(code: str, cache: Path, words: int, iterations: int) -> tuple[tuple[Path, Path], list[float]]:
    """Returns both models, and the built-in tagger's lead in points."""
    # Imported here, as each timed process imports this module.
    from genderlens.corpus.conllu import parse_conllu, read_conllu
    from genderlens.datasets.catalogue import load_catalogue
    from genderlens.morphology.settings import TaggerSettings
    from genderlens.morphology.tagger.evaluation import evaluate_annotator, evaluate_tagger
    from genderlens.morphology.tagger.training import train_tagger

    language = load_catalogue().languages[code]
    train = write_treebank(language.train, cache / f"{code}.train.conllu", cache, words)
    test = write_treebank(language.test, cache / f"{code}.test.conllu", cache, sys.maxsize)
    sentences, gold = list(read_conllu(train)), list(read_conllu(test))
    tagger, _ = train_tagger(sentences, TaggerSettings(), language=code)
    peer = udpipe_peer.train(train, cache, iterations=iterations)
    guesses = parse_conllu(udpipe_peer.tag(peer, test.read_text("utf-8")).split("\n"), "UDPipe's output", Counter())
    ours, theirs = evaluate_tagger(tagger, gold), evaluate_annotator(lambda _: guesses, gold, tagger.dictionary.forms)
    cells = [f"{100 * scores[measure]:.2f}" for measure in _MEASURES for scores in (ours, theirs)]
    print(code, f"{sum(len(sentence.words) for sentence in sentences):,}", *cells, sep=" | ", flush=True)
    tagger.spelling = language.spelling
    tagger.save(model := cache / f"{code}.npz")
    return (model, peer), [100 * (ours[measure] - theirs[measure]) for measure in _MEASURES]


def compare_speed(code: str, model: Path, peer: Path, cache: Path, words: int) -> float:
    """Returns the ratio from raw text to stored annotation, without start-up.

    UDPipe is given the text respelled, while the built-in tagger respells it on its own time.
    """
    from genderlens.datasets.catalogue import load_catalogue

    text = write_text(code, words, cache / f"{code}.txt", cache)
    respelled = cache / f"{code}.respelled.txt"
    respelled.write_text(load_catalogue().languages[code].spelling.apply(text.read_text("utf-8")), "utf-8")
    ours, theirs = timed(builtin, model, text), timed(udpipe_peer.annotate, peer, respelled)
    rates = [f"{timing.tokens / timing.seconds:,.0f}" for timing in (ours, theirs)]
    ratios = theirs.seconds / ours.seconds, theirs.process_seconds / ours.process_seconds
    print(code, f"{ours.tokens:,}", *rates, *(f"{ratio:.0f}" for ratio in ratios), sep=" | ", flush=True)
    return ratios[0]


def write_treebank(names: list[str], path: Path, cache: Path, words: int) -> Path:
    """Join the treebanks with all their columns, and keep every nth sentence so as to stay within `words`."""
    from genderlens.corpus.files import read_lines

    texts = ("".join(read_lines(dataset_path(name, cache))) for name in names)
    sentences = [sentence for text in texts for sentence in text.split("\n\n") if sentence.strip()]
    total = sum(line.partition("\t")[0].isdigit() for sentence in sentences for line in sentence.split("\n"))
    kept = filter(udpipe_peer.can_read, sentences[:: math.ceil(total / words)])
    path.write_text("\n\n".join(kept) + "\n\n", "utf-8")
    return path


if __name__ == "__main__":
    sys.exit(main())
