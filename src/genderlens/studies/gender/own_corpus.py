"""The adjective test on any corpus, outside the pipeline: what the command and the Python API share."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from genderlens.config.options import chosen_settings
from genderlens.config.schema import flatten
from genderlens.console import progress_bar
from genderlens.corpus.conllu import Sentence, read_conllu
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.corpus.running.documents import read_sentences
from genderlens.corpus.running.extraction import Source, extract_corpus
from genderlens.datasets.catalogue import Language
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.annotators.corpus import Annotator, annotate_corpus
from genderlens.morphology.annotators.ready import ReadyAnnotator, RespelledAnnotator
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, MASCULINE, noun_gender
from genderlens.morphology.leaks.merging import derive_repair
from genderlens.morphology.leaks.repair import read_merges
from genderlens.morphology.leaks.settings import RepairSettings
from genderlens.morphology.nouns.inventory import take_inventory
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.morphology.shards import Shard, count_words, read_shards
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.spelling_training import learn_spelling
from genderlens.morphology.wordlists import read_overrides, respelling
from genderlens.probing.settings import VerdictSettings
from genderlens.semantics.adjectives import judge_adjectives, run_adjective_test
from genderlens.semantics.pairs import Adjectives, find_links
from genderlens.semantics.ratings import rate_adjectives
from genderlens.semantics.scoring import rated_shares, score_nouns
from genderlens.semantics.settings import AdjectiveSettings
from genderlens.semantics.translations import language_names
from genderlens.semantics.wordnet import Wordnet
from genderlens.storage import Json
from genderlens.studies.gender.adding.languages import holds_annotation
from genderlens.studies.gender.adding.wordnets import public_wordnet
from genderlens.studies.gender.graph import ENGLISH_WORDNET, MERGES, OVERRIDES
from genderlens.studies.gender.report.sentences import in_language
from genderlens.studies.gender.report.whorf.sentences import RATERS, adjective_sentence, coverage_warning
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.inputs import Inputs, cache_folder, provenance
from genderlens.workspace.layout import Workspace

_GROUPS: Json = {
    "gender.adjectives": AdjectiveSettings,
    "gender.lexicon": LexiconSettings,
    "gender.repair": RepairSettings,
    "gender.tagger": TaggerSettings,
    "gender.verdict": VerdictSettings,
}


def analyse_adjectives(
    workspace: Workspace,
    corpus: str,
    code: str,
    *,
    treebanks: Sequence[Path],
    wordnets: Sequence[Path],
    ratings: str | None,
    text_column: str | None,
    changes: Mapping[str, Any],
) -> Json:
    """Return the verdict with its numbers, and each noun's score. The small files are all read before the corpus."""
    settings = chosen_settings(changes, _GROUPS)
    own, lexicon, alpha = settings["gender.adjectives"], settings["gender.lexicon"], settings["gender.verdict"].alpha
    with cache_folder(workspace, keep=True) as (cache, scratch):
        files = _Files(workspace, Inputs(workspace, downloads=cache / "downloads", scratch=scratch))
        source = files.corpus(corpus, text_column)
        annotated = holds_annotation(source.path)
        language, training, gold = files.language(
            code, treebanks or ([source.path] if annotated else []), own=bool(treebanks)
        )
        respell, spelling = respelling(language.spelling, language.nouns), language.spelling.for_tokens()
        wordnet = Wordnet.read(files.wordnets(code, language, wordnets), respell=respell)
        table, english = files.ratings(ratings, in_english=own.in_english)
        rate = partial(rate_adjectives, table, own.scale, english=english, respell=respell)
        if not rate(wordnet=wordnet):
            remedy = "If they are in the corpus's language, add --set gender.adjectives.in_english=false."
            raise InputError(
                f"none of its words is the translation of an adjective in the wordnet. {remedy}", file=table
            )
        overrides = files.table(OVERRIDES.format(code), partial(read_overrides, respell=respell))
        merges = files.table(
            MERGES.format(code), partial(read_merges, respell=lambda word: as_token(spelling.word(word)))
        )

        text = scratch / ("sentences.conllu" if annotated else "paragraphs.txt")
        _, dropped = extract_corpus([source], text, max_words=None, annotated=annotated)
        annotator = _annotator(None if annotated else training, code, language.spelling, settings["gender.tagger"])
        with progress_bar("annotate") as progress:
            totals, more = annotate_corpus(text, scratch / "shards", lambda: annotator, progress=progress)
        shards: Callable[[], Iterable[Shard]] = partial(read_shards, scratch / "shards")
        gold = list(map(spelling.respell, gold))
        words = Counter(word for sentence in gold for word in sentence.words)
        about: Json = {"treebank": words, "overrides": overrides, "conventions": language.nouns}
        nouns = take_inventory(shards, count_words(shards()), lexicon, **about).nouns
        frequent = [word for word, noun in nouns.items() if noun.count > lexicon.more_than]
        repair = derive_repair(shards, gold, settings["gender.repair"], nouns=frequent, overrides=merges, min_count=1)
        wordnet = wordnet.spelled_as({*nouns, *repair.tokens.values()}, language.nouns.skeleton)
        parsed = map(spelling.respell, read_conllu(text)) if annotated else ()
        adjectives = Adjectives.count(find_links(shards(), gold, parsed), repair, rate(wordnet=wordnet))
        origin = provenance(files.read, analyse_adjectives)

    scored = score_nouns(code, nouns.values(), wordnet, adjectives, min_adjectives=own.min_adjectives)
    result: Json = {**judge_adjectives([run_adjective_test(scored, alpha=alpha)], own, alpha=alpha)[0]}
    result |= {"language": code, "name": language.name, "tokens": totals["tokens"], "raters": RATERS * own.in_english}
    result["rated_shares"] = rated_shares(nouns.values(), wordnet, adjectives)
    result["sentence"] = adjective_sentence(result, in_language(language.name))
    result["warnings"] = list(filter(None, [coverage_warning(result, language.name)]))
    result |= {"settings": flatten(settings), "dropped": dict(+(dropped + more)), "credits": files.credits}
    return result | {"provenance": origin, "scores": [noun._asdict() for noun in scored]}


def _annotator(training: list[Sentence] | None, code: str, spelling: Spelling, settings: TaggerSettings) -> Annotator:
    """Return a tagger that is trained here, or without sentences for `training`, the reader of ready CoNLL-U."""
    annotator: Annotator = ReadyAnnotator(spelling)
    if training is not None:
        from genderlens.morphology.tagger.training import train_tagger

        with progress_bar("tagger") as progress:
            annotator, _ = train_tagger(training, settings, language=code, spelling=spelling, progress=progress)
    return RespelledAnnotator(annotator, spelling.for_tokens()) if spelling.dotless_i else annotator


class _Files:
    """This finds what the arguments name, and takes the rest from the catalogue and the workspace."""

    def __init__(self, workspace: Workspace, inputs: Inputs) -> None:
        self._workspace, self._inputs, self._catalogue = workspace, inputs, workspace.catalogue()
        self.credits, self.read = inputs.credits, list[Path]()

    def corpus(self, argument: str, text_column: str | None) -> Source:
        name, path = self._inputs.locate(argument, "text")
        self.read.append(path)
        if not Path(argument).expanduser().exists():
            dataset = self._catalogue.datasets[name]
            return Source(path, dataset.include, dataset.encoding, text_column or dataset.text_column)
        return Source(path, encoding=STATED_ENCODING.get(), text_column=text_column)

    def language(
        self, code: str, treebanks: Sequence[Path], *, own: bool
    ) -> tuple[Language, list[Sentence], list[Sentence]]:
        """Return the language, the sentences to train on, and all that give genders.

        The `treebanks` serve if they are the user's `own` choice, or if the catalogue lacks the language.
        """
        known = self._catalogue.languages.get(code)
        if known and not own and not self._catalogue.datasets[known.train[0]].builtin:
            found = {
                name: _sentences([self._obtain(name)]) for name in dict.fromkeys(known.train + known.test + known.gold)
            }
            training = [sentence for name in known.train for sentence in found[name]]
            return known, training, [sentence for sentences in found.values() for sentence in sentences]
        if not treebanks:
            real = ", ".join(key for key, each in self._catalogue.languages.items() if each.wordnets)
            raise InputError(
                f"--language cannot be {code!r} without --treebank. Give its treebank, or use one of {real}."
            )
        sentences = _sentences(treebanks)
        self.read += treebanks
        if not {MASCULINE, FEMININE} <= {noun_gender(word.tag) for sentence in sentences for word in sentence.words}:
            remedy = "Give the treebank of a language that has both."
            raise InputError(f"lacks nouns with Gender=Masc or with Gender=Fem. {remedy}", file=treebanks[0])
        new = Language(name=language_names(code)[2], train=["own"], test=["own"], spelling=learn_spelling(sentences))
        return known or new, sentences, sentences

    def wordnets(self, code: str, language: Language, given: Sequence[Path]) -> list[Path]:
        if given or language.wordnets:
            self.read += given
            return list(given or map(self._obtain, language.wordnets))
        try:
            name, dataset = public_wordnet(self._catalogue, code)
            self.read.append(path := self._inputs.obtain(name, dataset))
        except UnavailableError as error:
            raise UnavailableError(
                f"{language.name} has no wordnet here. Give one with --wordnet. ({error})"
            ) from error
        self.credits.append(dataset.credits)
        return [path]

    def ratings(self, argument: str | None, *, in_english: bool) -> tuple[Path, list[Path]]:
        """Return the table of ratings, and the English wordnet if they need it."""
        _, path = self._inputs.locate(argument or str(GenderSettings().ratings), "ratings")
        self.read.append(path)
        return path, [self._obtain(ENGLISH_WORDNET)] if in_english else []

    def table(self, name: str, read: Callable[[Path], dict[str, str]]) -> dict[str, str]:
        """Read the workspace's overrides or merges, or else the packaged ones, if the language has any."""
        workspace = self._workspace
        is_there = name in workspace.seeds or (workspace.exists and (workspace.root / name).is_file())
        return read(workspace.input_or_default(name)) if is_there else {}

    def _obtain(self, name: str) -> Path:
        self.credits.append((dataset := self._catalogue.datasets[name]).credits)
        self.read.append(path := self._inputs.obtain(name, dataset))
        return path


def _sentences(paths: Iterable[Path]) -> list[Sentence]:
    return [sentence.without_rows() for path in paths for sentence in read_sentences(path, Counter())]
