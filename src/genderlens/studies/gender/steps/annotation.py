"""The steps that lead from a corpus to its annotated shards."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import version

from genderlens.corpus.conllu import Sentence, format_conllu, read_conllu
from genderlens.morphology.spelling import Spelling
from genderlens.pipeline.stage import Context, Outcome, Step, curve_by_epoch
from genderlens.storage import Json, write_table

GENERATED = {"corpus": "corpus.txt", "train": "train.conllu", "test": "test.conllu", "wordlist": "wordlist.tsv"}
GENERATED |= {"wordnet": "wordnet.tab", "ratings": "ratings.tsv"}
EXTRACTED = {False: "paragraphs.txt", True: "sentences.conllu"}
"""The extracted corpus's name, by whether it is annotated already."""


@Step("generate", inputs=["concepts"], settings=["gender.synthetic"], outputs=[*GENERATED.values()], role="dataset")
def generate(context: Context) -> Outcome:
    """Generate a synthetic language whose truth is known."""
    from genderlens.corpus.synthetic import SyntheticLanguage
    from genderlens.morphology.wordlists import read_concepts
    from genderlens.semantics.synthetic import rating_rows, wordnet_rows

    settings = context.params["gender.synthetic"]
    language = SyntheticLanguage(settings, read_concepts(context.input("concepts")))
    for role, size in (("train", 1500), ("test", 300)):
        (context.output / GENERATED[role]).write_text("".join(map(format_conllu, language.sentences(size))), "utf-8")
    with (context.output / GENERATED["corpus"]).open("w", encoding="utf-8") as stream:
        for sentence in language.sentences(settings.sentences):
            stream.write(" ".join(token for token, _ in sentence.tokens()).replace(" .", ".") + "\n")
    rows = "".join(f"synthetic\t{concept}\t{word}\n" for concept, word in language.wordlist.items())
    (context.output / GENERATED["wordlist"]).write_text(f"Language_ID\tConcept_ID\tWord_Form\n{rows}", "utf-8")
    write_table(context.output / GENERATED["wordnet"], wordnet_rows(language))
    write_table(context.output / GENERATED["ratings"], rating_rows(language))
    return Outcome({"sentences": settings.sentences, "nouns": len(language.nouns)})


@Step("extract", inputs=["corpus"], settings=["gender.max_words"], outputs=[EXTRACTED[False]], role="corpus")
def extract(context: Context) -> Outcome:
    """Read the corpus into plain paragraphs, or into checked CoNLL-U."""
    from genderlens.corpus.running.extraction import Source, extract_corpus

    stated: list[Json] = context.arguments.get("stated") or [{} for _ in context.inputs["corpus"]]
    given = zip(context.inputs["corpus"], context.arguments["include"], stated, strict=True)
    corpora = [Source(path, include, **own) for path, include, own in given]
    annotated = context.arguments["annotated"]
    output, limit = context.output / EXTRACTED[annotated], context.params["gender.max_words"]
    totals, dropped = extract_corpus(corpora, output, max_words=limit, annotated=annotated)
    return Outcome(totals, dropped=dropped)


@Step("stanza_models", settings=["gender.stanza.package"], outputs=["models"], role="tagger", downloads=True)
def fetch_stanza(context: Context) -> Outcome:
    """Download Stanza's pretrained models."""
    from genderlens.morphology.annotators.stanza_download import download_models
    from genderlens.morphology.annotators.stanza_models import INDEX

    # DVC clears a stage's outputs before it runs, so the download is kept apart. Languages are fetched side by side.
    kept = context.state / "downloads" / f"stanza-{version('stanza')}" / context.arguments["language"]
    code, package = context.arguments["stanza_code"], context.params["gender.stanza.package"]
    files = download_models(kept, code, package, replace_damaged=True)
    for path in (kept / INDEX, *files):
        (copy := context.output / "models" / path.relative_to(kept)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return Outcome({"models": len(files), "bytes": sum(path.stat().st_size for path in files)})


@Step("distil", inputs=["text", "stanza"], settings=["gender.stanza"], outputs=["sample.conllu"])
def distil_sample(context: Context) -> Outcome:
    """Annotate a sample with Stanza, for the built-in tagger to learn from."""
    from genderlens.morphology.annotators.distillation import distil
    from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator

    settings, dropped = context.params["gender.stanza"], Counter[str]()
    teacher = StanzaAnnotator(context.input("stanza"), context.arguments["stanza_code"], settings, _spelling(context))
    text, sample = context.input("text"), context.output / "sample.conllu"
    totals = distil(teacher, text, sample, words=settings.sample_words, dropped=dropped, progress=context.progress)
    return Outcome(totals, dropped=dropped)


@Step(
    "tagger",
    inputs=["train", "test", "distilled"],
    settings=["gender.tagger"],
    outputs=["tagger.npz"],
    plot=("epoch", "loss"),
)
def train_and_score(context: Context) -> Outcome:
    """Train the joint lemmatiser and tagger, and score it on held-out sentences."""
    from genderlens.morphology.tagger.evaluation import evaluate_held_out, evaluate_tagger
    from genderlens.morphology.tagger.model import Tagger
    from genderlens.morphology.tagger.training import is_annotated, train_tagger

    treebank, test, dropped = _read_treebanks(context)
    dropped["words without a lemma or tag"] = sum(not is_annotated(word) for each in treebank for word in each.words)
    sample = [sentence for path in context.inputs.get("distilled", ()) for sentence in read_conllu(path)]
    options = {"language": context.arguments["language"], "spelling": _spelling(context), "progress": context.progress}

    def train(sentences: Sequence[Sentence]) -> tuple[Tagger, list[float]]:
        return train_tagger([*sentences, *sample], context.params["gender.tagger"], **options)

    tagger, losses = train(treebank)
    tagger.save(context.output / "tagger.npz")
    tokens = sum(len(sentence.words) for sentence in (*treebank, *sample))
    scores = evaluate_tagger(tagger, test) | evaluate_held_out(lambda sentences: train(sentences)[0], treebank)
    return Outcome({"training_tokens": tokens, **scores}, curve_by_epoch(losses), +dropped)


@Step("score", inputs=["stanza", "train", "test"], settings=["gender.stanza"])
def score_stanza(context: Context) -> Outcome:
    """Score Stanza on the test treebank."""
    from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator
    from genderlens.morphology.tagger.evaluation import evaluate_annotator

    code, settings = context.arguments["stanza_code"], context.params["gender.stanza"]
    annotator = StanzaAnnotator(context.input("stanza"), code, settings, _spelling(context))
    train, test, dropped = _read_treebanks(context)
    # What Stanza was trained on is not known. "Unseen" means what it does for the built-in tagger: the same tokens.
    known = Counter(form for sentence in train for form in sentence.forms)
    scores = evaluate_annotator(lambda gold: annotator.tag(gold, dropped), test, known)
    return Outcome({"training_tokens": known.total(), **scores}, dropped=+dropped)


@Step(
    "annotate",
    inputs=["text", "tagger", "stanza"],
    settings=["gender.shard_kilobytes"],
    outputs=["shards"],
    threaded=True,
    role="annotation",
)
def annotate(context: Context) -> Outcome:
    """Store the corpus's sentences in shards, split into words, lemmatised and tagged."""
    from genderlens.morphology.annotators.corpus import Annotator, annotate_corpus
    from genderlens.morphology.annotators.ready import ReadyAnnotator, RespelledAnnotator
    from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator, uses_gpu
    from genderlens.morphology.shards import shard_paths
    from genderlens.morphology.tagger.model import Tagger

    spelling, processes, size = _spelling(context), context.threads, 1000 * context.params["gender.shard_kilobytes"]
    build: Callable[[], Annotator]
    if context.arguments["annotator"] == "conllu":
        build, size = partial(ReadyAnnotator, spelling), 8 * size  # as many words as in plain text
    elif context.arguments["annotator"] == "stanza":
        on_gpu = uses_gpu(context.params["gender.stanza"])  # decided once, for every process
        settings = context.params["gender.stanza"].model_copy(update={"device": "cuda" if on_gpu else "cpu"})
        build = partial(StanzaAnnotator, context.input("stanza"), context.arguments["stanza_code"], settings, spelling)
        processes, size = 1 if on_gpu else processes, size // 4  # less to lose to a kill
    else:
        build = partial(Tagger.load, context.input("tagger"))
    if spelling.dotless_i:  # the later stages lower-case the shards' words without knowing the language
        build = partial(RespelledAnnotator.build, build, spelling.for_tokens())
    text, kept = context.input("text"), context.checkpoints
    totals, dropped = annotate_corpus(
        text, kept, build, processes=processes, shard_bytes=size, progress=context.progress, share=context.share
    )
    (context.output / "shards").mkdir()
    for path in shard_paths(kept):
        shutil.copyfile(path, context.output / "shards" / path.name)
    return Outcome(totals, dropped=dropped)


def _spelling(context: Context) -> Spelling:
    return Spelling.model_validate(context.arguments["spelling"])


def _read_treebanks(context: Context) -> tuple[list[Sentence], list[Sentence], Counter[str]]:
    """Return the training and the test sentences, respelled, and what was left out. No sentence is among both."""
    spelling, dropped = _spelling(context), Counter[str]()
    train, test = (
        [spelling.respell(sentence) for path in context.inputs[part] for sentence in read_conllu(path, dropped)]
        for part in ("train", "test")
    )
    held_out = {tuple(sentence.forms) for sentence in test}
    kept = [sentence for sentence in train if tuple(sentence.forms) not in held_out]
    dropped["training sentences that are also test sentences"] += len(train) - len(kept)
    return kept, test, dropped
