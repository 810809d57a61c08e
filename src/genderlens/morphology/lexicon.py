"""The nouns that the probe is trained on and the nouns that it is scored on (Kann 2019, §4.3)."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

from genderlens.corpus.conllu import Word
from genderlens.morphology.conditions import as_token, condition_token
from genderlens.morphology.gender import FEMININE, MASCULINE, is_noun, noun_gender
from genderlens.morphology.settings import CONDITIONS, LexiconSettings
from genderlens.storage import Format

_FORMAT = Format("lexicon", 1)
_MIN_TAGGER_VOTES = 5


@dataclass(frozen=True)
class Noun:
    word: str
    gender: str
    """`m` or `f`."""
    source: str
    """Where the gender comes from: `override`, `treebank` or `tagger`."""
    count: int
    homograph: bool
    """Whether its spelling is often another word, so that its vector mixes the two."""
    concepts: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Lexicon:
    training: list[Noun]
    evaluation: list[Noun]
    left_out: dict[str, str]
    """The word list's other entries, each with the reason."""

    def save(self, path: Path) -> None:
        _FORMAT.write(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        content = _FORMAT.read(path)
        training, evaluation = ([Noun(**noun) for noun in content[part]] for part in ("training", "evaluation"))
        return cls(training, evaluation, content["left_out"])


class _Usage:
    """What a corpus or a treebank shows of each noun lemma."""

    def __init__(self, words: Mapping[Word, int]) -> None:
        self.as_noun: Counter[str] = Counter()
        self.genders: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._spelled: Counter[str] = Counter()
        self._spelled_as_noun: Counter[str] = Counter()
        for word, count in words.items():
            form, lemma = as_token(word.form), as_token(word.lemma)
            self._spelled[form] += count
            if is_noun(word.tag):
                self.as_noun[lemma] += count
                self._spelled_as_noun[form] += count * (form == lemma)
                if gender := noun_gender(word.tag):
                    self.genders[lemma][gender] += count

    def gender(self, lemma: str, *, unanimity: float = 0, votes: int = 1) -> str | None:
        """The most frequent gender, unless it is tied or short of the share or the votes asked for."""
        counts = self.genders[lemma]
        (gender, count), (_, runner_up), *_ = [*counts.most_common(2), ("", 0), ("", 0)]
        return gender if count > runner_up and count >= max(votes, unanimity * counts.total()) else None

    def share_of_other_words(self, lemma: str) -> float:
        return 1 - self._spelled_as_noun[lemma] / self._spelled[lemma] if self._spelled[lemma] else 0


def build_lexicon(
    corpus: Mapping[Word, int],
    settings: LexiconSettings,
    *,
    wordlist: Mapping[str, list[str]],
    treebank: Mapping[Word, int],
    overrides: Mapping[str, str],
    min_count: int,
) -> Lexicon:
    """Build both sets from the counts of the tagged `corpus`.

    Only nouns seen `min_count` times in all four conditions are kept, so that each condition is scored on
    the same ones. No entry of `wordlist` is a training noun, even one that cannot be evaluated.
    """
    tagged, gold = _Usage(corpus), _Usage(treebank)
    embedded = _embedded_everywhere(corpus, min_count)

    def noun(word: str, gender: str, source: str) -> Noun:
        homograph = tagged.share_of_other_words(word) >= settings.homograph_share
        return Noun(word, gender, source, tagged.as_noun[word], homograph, wordlist.get(word, []))

    evaluation, left_out = [], {}
    for word in sorted(wordlist):
        # The tagger comes last: it guesses gender from the very contexts under test.
        labels = {
            "override": overrides.get(word),
            "treebank": gold.gender(word, unanimity=settings.unanimity),
            "tagger": tagged.gender(word, unanimity=settings.unanimity, votes=_MIN_TAGGER_VOTES),
        }
        source, gender = next(((source, label) for source, label in labels.items() if label), ("", None))
        if "_" in word:
            left_out[word] = "phrase"
        elif word not in embedded:
            left_out[word] = "too rare"
        elif gender is None:
            left_out[word] = "gender uncertain"
        elif gender not in (MASCULINE, FEMININE):
            left_out[word] = "neuter or excluded"
        else:
            evaluation.append(noun(word, gender, source))

    training = []
    for word, count in sorted(tagged.as_noun.items()):
        if count > settings.more_than and word in embedded and word not in wordlist:
            gender = overrides.get(word) or tagged.gender(word)
            if gender is not None and gender in (MASCULINE, FEMININE):
                training.append(noun(word, gender, "override" if word in overrides else "tagger"))
    return Lexicon(training, evaluation, left_out)


def _embedded_everywhere(corpus: Mapping[Word, int], min_count: int) -> set[str]:
    vocabularies = []
    for condition in CONDITIONS:
        counts: Counter[str] = Counter()
        for word, count in corpus.items():
            counts[condition_token(word, condition)] += count
        vocabularies.append({token for token, count in counts.items() if count >= min_count})
    return set.intersection(*vocabularies)
