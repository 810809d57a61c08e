"""Derives the repair from morphology. It never reads a noun's gender, so it cannot erase a real effect."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from genderlens.corpus.conllu import Sentence, Word
from genderlens.morphology.conditions import as_token, count_forms
from genderlens.morphology.leaks.alternations import Alternation, Pair, Paradigms, agreement
from genderlens.morphology.leaks.forms import Forms
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.leaks.settings import RepairSettings
from genderlens.morphology.shards import Shard

_WELL_KNOWN = 5
_USUALLY_SPLIT = 0.9
_SOMETIMES = 0.02


def derive_repair(
    shards: Callable[[], Iterable[Shard]],
    treebank: Sequence[Sentence],
    settings: RepairSettings,
    *,
    nouns: Collection[str],
    overrides: Mapping[str, str],
    min_count: int,
) -> Repair:
    """Decide which forms share a token. `shards` reads the corpus, which also stands in for an empty `treebank`.

    `overrides` gives a word its tokens, or none to leave it alone. Each of `nouns` that has `min_count` tokens in
    `lemmata` still has them.
    """
    forms = Forms(shards())
    gold = Counter(word for sentence in treebank for word in sentence.words) or forms.words
    tokens = _name_groups(_group_forms(forms, gold, settings), forms)
    tokens |= _name_groups(_group_compounds(forms, tokens), forms)
    tokens |= {form: lemmas for form, lemmas in _contractions(treebank, gold) if form in forms.counts}
    given = {word: token for word, token in overrides.items() if token}
    tokens = _resolved(tokens | given)
    modifiers = {
        form: forms.touching_share(form)
        for form in tokens
        if forms.noun_share(form) > 0
        and form in forms.counts
        and (form in given or forms.agreeing_share(form) >= _SOMETIMES or forms.is_mistaken_for_noun(form))
    }
    repair = Repair(tokens, frozenset(nouns), modifiers, frozenset(overrides) - frozenset(given))
    counts = _count_tokens(repair, shards())
    return replace(repair, kept=repair.kept | {noun for noun in nouns if counts[noun] < min_count})


def _group_forms(forms: Forms, gold: Mapping[Word, int], settings: RepairSettings) -> list[set[str]]:
    """Link the forms that are to share a token, on the best evidence first."""
    paradigms, invariant = Paradigms(gold), _invariant_forms(gold, settings)
    groups = _Groups()
    for pair in (*(pair for _, _, pair in paradigms.counterparts()), *paradigms.split_lemmas()):
        if invariant.isdisjoint(pair):
            groups.link(*pair, firm=True)

    candidates = forms.counts.keys() - invariant
    agreeing = {form for form in candidates if forms.agreeing_share(form) >= settings.agreeing_share}
    likely = agreeing | set(filter(forms.is_mistaken_for_noun, candidates))
    alternations = _Alternations(paradigms.alternations(min_lemmas=settings.min_lemmas))
    links = []
    for form in likely:
        for other in alternations.counterparts(form, forms.genders[form] if form in agreeing else None):
            if other in likely or (form in agreeing and other in candidates):
                firm = other in likely and min(forms.counts[form], forms.counts[other]) >= _WELL_KNOWN
                links.append((firm, forms.counts[form] * forms.counts[other], form, other))
    for firm, _, form, other in sorted(links, reverse=True):
        groups.link(form, other, firm=firm)
    return groups.subsets()


def _invariant_forms(gold: Mapping[Word, int], settings: RepairSettings) -> set[str]:
    """Return the forms that the treebank knows well, and mostly as words that do not agree."""
    seen = count_forms(gold)
    agreeing = count_forms({word: count for word, count in gold.items() if agreement(word.tag)})
    well_known = (form for form, count in seen.items() if count >= _WELL_KNOWN)
    return {form for form in well_known if agreeing[form] < settings.agreeing_share * seen[form]}


class _Groups:
    """A weak link may add a form to a group, but never ties two firm groups: chains would run across words."""

    def __init__(self) -> None:
        self._sets = DisjointSet()
        self._firm: set[str] = set()

    def link(self, first: str, second: str, *, firm: bool) -> None:
        self._sets.add(first)
        self._sets.add(second)
        were_firm = [self._sets[form] in self._firm for form in (first, second)]
        if firm or not all(were_firm):
            self._sets.merge(first, second)
            if firm or any(were_firm):
                self._firm.add(self._sets[first])

    def subsets(self) -> list[set[str]]:
        return list(self._sets.subsets())


class _Alternations:
    def __init__(self, alternations: Sequence[Alternation]) -> None:
        self._by_affix: defaultdict[tuple[str, bool], list[Alternation]] = defaultdict(list)
        for alternation in alternations:
            self._by_affix[alternation.old, alternation.at_end].append(alternation)

    def counterparts(self, form: str, genders: Collection[str] | None) -> Iterator[str]:
        """Yield what the form would alternate with, in one of these genders or in any."""
        for cut in range(len(form) + 1):
            for affix in ((form[cut:], True), (form[:cut], False)):
                for alternation in self._by_affix.get(affix, ()):
                    if (genders is None or alternation.gender in genders) and (other := alternation.apply(form)):
                        yield other


def _name_groups(groups: Iterable[set[str]], forms: Forms) -> dict[str, str]:
    """Give all forms of a group its most frequent lemma. Whatever the tagger made of each, they then match."""
    tokens: dict[str, str] = {}
    for group in groups:
        lemmas: Counter[str] = Counter()
        for form in group:
            lemmas.update(forms.lemmas.get(form, ()))
        votes = lemmas or {form: forms.counts[form] for form in group}
        tokens |= dict.fromkeys(group, max(sorted(votes), key=votes.__getitem__))
    return tokens


def _group_compounds(forms: Forms, tokens: Mapping[str, str]) -> list[set[str]]:
    """Hyphenated words may agree in their first part, which no alternation reaches: Russian какой-то, какую-то."""
    groups: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for form in forms.lemmas:
        if "-" in form.strip("-") and form not in tokens:
            groups[tuple(tokens.get(part, part) for part in form.split("-"))].add(form)
    return [group for group in groups.values() if len(group) > 1]


def _contractions(treebank: Sequence[Sentence], gold: Mapping[Word, int]) -> Iterator[Pair]:
    """Yield what the treebank nearly always splits, if a part agrees, with the parts' lemmas."""
    whole = count_forms(gold)
    split: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in treebank:
        for form, start, stop in sentence.contractions:
            if any(agreement(word.tag) for word in sentence.words[start:stop]):
                split[as_token(form)][" ".join(as_token(word.lemma) for word in sentence.words[start:stop])] += 1
    for form, readings in split.items():
        if readings.total() >= _USUALLY_SPLIT * (readings.total() + whole[form]):
            yield form, readings.most_common(1)[0][0]


def _follow(word: str, tokens: Mapping[str, str]) -> str:
    """A group's token may itself be a form of another group. A circle ends at its first word in the alphabet."""
    path: list[str] = []
    while word not in path:
        path.append(word)
        word = tokens.get(word, word)
    return min(path[path.index(word) :])


def _resolved(tokens: Mapping[str, str]) -> dict[str, str]:
    return {word: " ".join(_follow(part, tokens) for part in _follow(word, tokens).split(" ")) for word in tokens}


def _count_tokens(repair: Repair, shards: Iterable[Shard]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for shard in shards:
        readings, codes = repair.readings(shard)
        for (_, token), count in zip(readings, np.bincount(codes).tolist(), strict=False):
            counts[token] += count
    return counts
