"""Takes a text to the condition `neutral` in one go, for analyses that have no stage for each step."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from genderlens.corpus.conllu import Sentence
from genderlens.corpus.running.documents import read_sentences
from genderlens.morphology.annotators.corpus import Annotator, annotate_corpus
from genderlens.morphology.annotators.ready import ReadyAnnotator, RespelledAnnotator
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import FEMININE, MASCULINE, noun_gender
from genderlens.morphology.leaks.merging import derive_repair
from genderlens.morphology.leaks.repair import Repair, read_merges
from genderlens.morphology.leaks.settings import RepairSettings
from genderlens.morphology.nouns.inventory import LabelledNoun, take_inventory
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.morphology.shards import Shard, count_words, read_shards
from genderlens.morphology.spelling import NounConventions, Spelling
from genderlens.morphology.spelling_training import learn_spelling
from genderlens.morphology.wordlists import read_overrides, respelling
from genderlens.progress import Progress, part_of, silent


@dataclass(frozen=True)
class Grammar:
    """This is all that is needed to remove a language's agreement."""

    code: str
    spelling: Spelling
    conventions: NounConventions
    training: Sequence[Sentence]
    gold: Sequence[Sentence]
    """These sentences give genders and paradigms. They include those for `training`."""
    overrides: Mapping[str, str] = field(default_factory=dict)
    merges: Mapping[str, str] = field(default_factory=dict)
    tagger: TaggerSettings = field(default_factory=TaggerSettings)
    lexicon: LexiconSettings = field(default_factory=LexiconSettings)
    repair: RepairSettings = field(default_factory=RepairSettings)

    @property
    def has_gender(self) -> bool:
        """Tell whether the treebanks have both masculine and feminine nouns."""
        return {MASCULINE, FEMININE} <= {noun_gender(word.tag) for sentence in self.gold for word in sentence.words}


def read_grammar(
    code: str,
    spelling: Spelling | None,
    conventions: NounConventions,
    *,
    training: Sequence[Path],
    gold: Sequence[Path] = (),
    overrides: Path | None = None,
    merges: Path | None = None,
) -> Grammar:
    """Read a language's treebanks and its two tables of corrections. Without a `spelling`, the treebanks show it."""
    read = {
        path: [sentence.without_rows() for sentence in read_sentences(path, Counter())] for path in (*training, *gold)
    }
    sentences = [sentence for own in read.values() for sentence in own]
    spelling = spelling or learn_spelling(sentences)
    respell = spelling.for_tokens().word
    return Grammar(
        code,
        spelling,
        conventions,
        [sentence for path in training for sentence in read[path]],
        sentences,
        read_overrides(overrides, respell=respelling(spelling, conventions)) if overrides else {},
        read_merges(merges, respell=lambda word: as_token(respell(word))) if merges else {},
    )


@dataclass(frozen=True)
class NeutralText:
    """A neutral text is its annotated `shards`, as the `repair` reads them."""

    shards: Callable[[], Iterable[Shard]]
    repair: Repair
    nouns: dict[str, LabelledNoun]
    gold: list[Sentence]
    """These are the treebanks' sentences, in the shards' spelling."""
    contractions: Mapping[str, list[str]]
    """These are the treebank's tokens that the tagger splits, with their words."""
    totals: Counter[str]
    dropped: Counter[str]


def neutralise(
    text: Path,
    scratch: Path,
    grammar: Grammar,
    *,
    rare_nouns: bool = False,
    processes: int = 1,
    progress: Progress = silent,
) -> NeutralText:
    """Annotate a file of paragraphs, or read one of CoNLL-U, and then label its nouns and derive its repair.

    The shards lie in `scratch`. The repair spares the frequent nouns, or with `rare_nouns` all that have a label.
    """
    spelling, contractions = grammar.spelling.for_tokens(), {}
    build: Callable[[], Annotator] = partial(ReadyAnnotator, grammar.spelling)
    if text.suffix != ".conllu":
        from genderlens.morphology.tagger.model import Tagger
        from genderlens.morphology.tagger.training import train_tagger

        training = part_of(progress, 0, 3)
        tagger, _ = train_tagger(
            grammar.training, grammar.tagger, language=grammar.code, spelling=grammar.spelling, progress=training
        )
        tagger.save(scratch / "tagger.npz")
        build, contractions = partial(Tagger.load, scratch / "tagger.npz"), tagger.tokeniser.splits
    if spelling.dotless_i:
        build = partial(RespelledAnnotator.build, build, spelling)
    folder = scratch / "shards"
    totals, dropped = annotate_corpus(text, folder, build, processes=processes, progress=part_of(progress, 1, 3))
    shards, gold = partial(read_shards, folder), list(map(spelling.respell, grammar.gold))
    nouns = take_inventory(
        shards,
        count_words(shards()),
        grammar.lexicon,
        treebank=Counter(word for sentence in gold for word in sentence.words),
        overrides=grammar.overrides,
        conventions=grammar.conventions,
    ).nouns
    spared = [word for word, noun in nouns.items() if rare_nouns or noun.count > grammar.lexicon.more_than]
    repair = derive_repair(shards, gold, grammar.repair, nouns=spared, overrides=grammar.merges, min_count=1)
    progress(3, 3)
    return NeutralText(shards, repair, nouns, gold, contractions, totals, dropped)
