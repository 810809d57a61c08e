"""Which nouns are variants, compounds or derivatives of others. All is learned from spelling: no gender is read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from statistics import median_low

from genderlens.corpus.conllu import Word, part_of_speech
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import is_noun
from genderlens.morphology.spelling import shared_start

_FEWEST_TOKENS = 5
_SHORTEST_STEM = 4
_SHORTEST_PART = 3
_LINKING_LETTERS = 2
_SHARED_FORM = 0.2
_LONGEST_TAIL = 3
_ENDING_SIZES = range(2, 8)
_FEWEST_DERIVED = 10
_REGULAR_SHARE = 0.1
_DERIVED_SHARE = 0.4


class Families:
    """Find the relatives of `nouns` among the counted `words` of a corpus. `skeleton` is what spellings share."""

    def __init__(self, words: Mapping[Word, int], nouns: Collection[str], skeleton: Callable[[str], str]) -> None:
        self._nouns, self._skeleton = set(nouns), skeleton
        self._forms: defaultdict[str, Counter[str]] = defaultdict(Counter)
        lemmas: Counter[tuple[str, str]] = Counter()
        for word, count in words.items():
            if (upos := part_of_speech(word.tag)) in ("NOUN", "VERB", "ADJ"):
                lemmas[lemma := as_token(word.lemma), upos] += count
                if is_noun(word.tag) and lemma in self._nouns:
                    self._forms[lemma][as_token(word.form)] += count
        self._lemmas = sorted(key for key, count in lemmas.items() if count >= _FEWEST_TOKENS)

    def variants(self) -> dict[str, str]:
        """Map lemmas to a commoner one that may be the same noun: by its spelling, a shared form, or one letter."""
        ranked = sorted(self._nouns, key=lambda noun: (-self._forms[noun].total(), noun))
        first: dict[str, int] = {}
        variants = {}
        for rank, noun in enumerate(ranked):
            forms = self._forms[noun]
            usual = (form for form, count in forms.items() if count >= _SHARED_FORM * forms.total())
            keys = {self._skeleton(form) for form in (noun, *usual)}
            keys |= {noun[:-1]} if len(noun) > _SHORTEST_STEM and noun[:-1] in self._nouns else set()
            if (best := min([first.setdefault(key, rank) for key in keys])) < rank:
                variants[noun] = ranked[best]
        return variants

    def compounds(self) -> dict[str, str]:
        """Map each noun that is a word and then another noun to that noun: Sonnenlicht to Licht."""
        words = {lemma for lemma, _ in self._lemmas}
        stems = words | {lemma[:-cut] for lemma, upos in self._lemmas if upos == "VERB" for cut in (1, 2)}
        heads: dict[str, str] = {}
        for noun in self._nouns:
            for cut in range(_SHORTEST_PART, len(noun) - _SHORTEST_PART + 1):
                firsts = (noun[: cut - link] for link in range(_LINKING_LETTERS + 1))
                shortest = _SHORTEST_PART if len(noun) - cut >= _SHORTEST_STEM else _SHORTEST_STEM
                if noun[cut:] in self._nouns and any(len(first) >= shortest and first in stems for first in firsts):
                    heads.setdefault(noun, noun[cut:])
        return heads

    def derivations(self) -> tuple[dict[str, str], dict[str, str]]:
        """Return the derivational ending of each noun that has one, and the word that it comes from if that occurs.

        An ending is derivational if many of its nouns come from other words by regular changes, as `-ación` from `-ar`.
        """
        # A script without vowels has short words, and so short stems.
        shortest = min(_SHORTEST_STEM, median_low(map(len, self._nouns or [""])) // 2 + 1)
        words: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for lemma, upos in self._lemmas:
            for cut in range(max(shortest, len(lemma) - _LONGEST_TAIL), len(lemma) + 1):
                words[lemma[:cut]].append((lemma[cut:], upos))
        sizes: Counter[str] = Counter()
        changes: defaultdict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
        for noun in sorted(self._nouns):
            for stem, ending in _cuts(noun, shortest):
                sizes[ending] += 1
                for tail, upos in words.get(stem, ()):
                    if len(ending) - shared_start(ending, tail) >= _ENDING_SIZES[0]:
                        changes[ending, tail, upos][noun] = stem + tail
        bases: defaultdict[str, dict[str, str]] = defaultdict(dict)
        for (ending, _, _), own in sorted(changes.items(), key=lambda change: (len(change[1]), change[0])):
            if len(own) >= max(_FEWEST_DERIVED, _REGULAR_SHARE * sizes[ending]):
                bases[ending] |= own
        derivational = {ending for ending, own in bases.items() if len(own) >= _DERIVED_SHARE * sizes[ending]}
        endings, sources = {}, {}
        for noun in self._nouns:
            if found := [ending for _, ending in _cuts(noun, _ENDING_SIZES[0]) if ending in derivational]:
                endings[noun] = found[0]
            if based := [bases[ending][noun] for ending in found if noun in bases[ending]]:
                sources[noun] = based[0]
        return endings, sources


def _cuts(noun: str, shortest: int) -> Iterator[tuple[str, str]]:
    return ((noun[:-size], noun[-size:]) for size in _ENDING_SIZES if len(noun) - size >= shortest)


def name_families(counts: Mapping[str, int], parents: Mapping[str, str]) -> dict[str, str]:
    """Map each noun of `counts` to the most frequent of its family. A word has one parent, or chains would join all."""
    from scipy.cluster.hierarchy import DisjointSet

    sets = DisjointSet([*counts, *parents, *parents.values()])
    for word, parent in parents.items():
        sets.merge(word, parent)
    heads: dict[str, str] = {}
    for noun in sorted(counts, key=lambda noun: (-counts[noun], noun)):
        heads.setdefault(sets[noun], noun)
    return {noun: heads[sets[noun]] for noun in counts}
