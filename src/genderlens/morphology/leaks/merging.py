"""Derives the repair from morphology. It never reads a noun's gender, so it cannot erase a real effect."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from genderlens.corpus.conllu import Sentence, Word, part_of_speech
from genderlens.morphology.conditions import as_token, count_by, count_forms
from genderlens.morphology.leaks.alternations import Pair, agreement
from genderlens.morphology.leaks.forms import Forms
from genderlens.morphology.leaks.grouping import group_forms
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.leaks.settings import RepairSettings
from genderlens.morphology.shards import Shard
from genderlens.storage import Json

_USUALLY_SPLIT = 0.9
_SOMETIMES = 0.02
_VERBS = ("VERB", "AUX")
_OFTEN_IN_A_TREEBANK = 20


def derive_repair(
    shards: Callable[[], Iterable[Shard]],
    treebank: Sequence[Sentence],
    settings: RepairSettings,
    *,
    nouns: Collection[str],
    overrides: Mapping[str, str],
    min_count: int,
    merges: list[Json] | None = None,
) -> Repair:
    """Decide which forms share a token. `shards` reads the corpus, which also stands in for an empty `treebank`.

    `overrides` gives a word its tokens, or none to leave it alone. Each of `nouns` that has `min_count` tokens in
    `lemmata` still has them. Every merge that changes a token is described in `merges`, the most frequent first.
    """
    forms = Forms(shards())
    gold = Counter(word for sentence in treebank for word in sentence.words) or forms.words
    groups = group_forms(forms, gold, settings)
    tokens = _name_groups(groups.subsets(), forms, gold)
    hyphenated = _name_groups(_group_compounds(forms, tokens), forms, gold)
    contracted = {form: lemmas for form, lemmas in _contractions(treebank, gold) if form in forms.counts}
    given = {word: token for word, token in overrides.items() if token}
    tokens |= hyphenated | contracted
    verbs = _verbs_spelled_alike(forms, tokens) - given.keys()
    tokens = _resolved(tokens | given, verbs)
    modifiers = {
        form: forms.touching_share(form)
        for form in tokens
        if forms.noun_share(form) > 0
        and form in forms.counts
        and (form in given or forms.agreeing_share(form) >= _SOMETIMES or forms.is_mistaken_for_noun(form))
    }
    homographs = frozenset(pair for pair in _homographs(forms, gold, tokens, verbs) if pair[0] not in given)
    repair = Repair(tokens, frozenset(nouns), modifiers, frozenset(overrides) - frozenset(given), homographs)
    readings = repair.count_readings(shards())
    counts: Counter[str] = Counter()
    for (_, token), count in readings.items():
        counts[token] += count
    repair = replace(repair, kept=repair.kept | {noun for noun in nouns if counts[noun] < min_count})
    if merges is not None:
        reasons = groups.reasons | dict.fromkeys(hyphenated, "first_part") | dict.fromkeys(contracted, "contraction")
        merges += _describe(readings, repair.kept, reasons | dict.fromkeys(given, "override"))
    return repair


def _name_groups(groups: Iterable[set[str]], forms: Forms, gold: Mapping[Word, int]) -> dict[str, str]:
    """Give all forms of a group its most frequent lemma. Whatever the tagger made of each, they then match.

    A word of the treebank does not name a group on a few of the tagger's guesses: that would merge the two.
    """
    known: defaultdict[str, set[str]] = defaultdict(set)
    for word in gold:
        known[as_token(word.lemma)].add(as_token(word.form))
    tokens: dict[str, str] = {}
    for group in groups:
        lemmas = sum((forms.lemmas[form] for form in group if form in forms.lemmas), Counter[str]())
        counts = {form: forms.counts[form] for form in group}
        votes = {
            lemma: count
            for lemma, count in lemmas.items()
            if lemma in group or lemma not in known or known[lemma] & group or 2 * count > sum(counts.values())
        }
        votes = votes or counts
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


def _verbs_spelled_alike(forms: Forms, tokens: Mapping[str, str]) -> set[str]:
    """Return the verbs whose lemma is also a form of a word that is no verb: German meinen, to mean and my."""
    verbal = {word: count for word, count in forms.words.items() if part_of_speech(word.tag) in _VERBS}
    as_verb, totals = (count_by(words, lambda word: as_token(word.lemma)) for words in (verbal, forms.words))
    verbs = {lemma for lemma, count in as_verb.items() if 2 * count > totals[lemma]}
    return {lemma for lemma in verbs if tokens.get(lemma, lemma) not in verbs}


def _homographs(forms: Forms, gold: Mapping[Word, int], tokens: Mapping[str, str], verbs: set[str]) -> Iterator[Pair]:
    """Yield the forms that keep a lemma: those of `verbs`, and those that a treebank often shows as an auxiliary."""
    for word in forms.words:
        if (lemma := as_token(word.lemma)) in verbs and (form := as_token(word.form)) not in tokens:
            yield form, lemma
    auxiliaries: Counter[Pair] = Counter()
    for word, count in gold.items():
        if part_of_speech(word.tag) == "AUX" and not agreement(word.tag):
            auxiliaries[as_token(word.form), as_token(word.lemma)] += count
    for (form, lemma), count in auxiliaries.items():
        if count >= _OFTEN_IN_A_TREEBANK and tokens.get(form, lemma) != lemma and lemma not in tokens:
            yield form, lemma


def _follow(word: str, tokens: Mapping[str, str], ends: Collection[str]) -> str:
    """A group's token may itself be a form of another group. A circle ends at its first word in the alphabet."""
    path: list[str] = []
    while word not in path:
        path.append(word)
        word = word if word in ends else tokens.get(word, word)
    return min(path[path.index(word) :])


def _resolved(tokens: Mapping[str, str], ends: Collection[str]) -> dict[str, str]:
    return {
        word: " ".join(_follow(part, tokens, ends) for part in _follow(token, tokens, ends).split(" "))
        for word, token in tokens.items()
    }


def _describe(
    readings: Mapping[tuple[Word, str], int], kept: Collection[str], reasons: Mapping[str, str]
) -> list[Json]:
    """Return, for each token of `neutral`, the lemmas and the forms that became it, and why."""
    changed: defaultdict[str, Counter[Word]] = defaultdict(Counter)
    for (word, token), count in readings.items():
        if (lemma := as_token(word.lemma)) != token and lemma not in kept and (form := as_token(word.form)) not in kept:
            changed[token][Word(form, lemma)] += count
    merges = []
    for token, words in sorted(changed.items(), key=lambda item: (-item[1].total(), item[0])):
        lemmas, forms = count_by(words, lambda word: word.lemma), count_forms(words)
        ranked = (sorted(own, key=lambda word: (-own[word], word)) for own in (lemmas, forms))
        why = sorted({reasons.get(word.form) or reasons[word.lemma] for word in words})
        merge = {"token": token, "count": words.total(), "reasons": " ".join(why)}
        merges.append(merge | dict(zip(("lemmas", "forms"), map(" ".join, ranked), strict=True)))
    return merges
