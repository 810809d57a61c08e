"""The gender study's methods, from the settings that the stages really used. Their classes name each key."""

from collections.abc import Iterator, Mapping, Sequence

from genderlens.config.schema import Group, group_in
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.settings import LexiconSettings
from genderlens.phrases import in_words
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings, VerdictSettings
from genderlens.report.section import NEW_PARAGRAPH
from genderlens.report.sources import Sources, correction_sentences, table_sentences, titles_in_words
from genderlens.semantics.settings import AdjectiveSettings, ThingSettings
from genderlens.storage import Json
from genderlens.studies.gender.results import Language, OwnVectorResults
from genderlens.studies.gender.settings import GenderSettings

_ANNOTATION = {
    "builtin": "a joint lemmatiser and tagger after LEMMING (Müller et al. 2015)",
    "distilled": "a joint lemmatiser and tagger that also learned from a sample tagged by Stanza (Qi et al. 2020)",
    "stanza": "Stanza (Qi et al. 2020)",
    "conllu": "its own lemmas and tags",
}
_CONDITIONS = {
    "forms": "as written",
    "lemmata": "with all words lemmatised",
    "nouns": "with only nouns lemmatised",
    "not_nouns": "with all but nouns lemmatised",
    NEUTRAL: "with agreement removed (lemmatised, and forms that differ only in agreement merged)",
}
_TRAINERS = {
    "gensim": "the word2vec",
    "compiled": "genderlens's own, with the vocabulary and the objective",
}


def used_settings(settings: Json, group: type[Group]) -> Group | None:
    """Return a group of the study's settings as the stages used it, or None if none did."""
    return group_in(settings, "gender", GenderSettings, group)


def methods_sentences(
    languages: Sequence[Language],
    vectors: Sequence[OwnVectorResults],
    settings: Json,
    sources: Mapping[str, Sources] | None = None,
) -> Iterator[str]:
    """Yield the sentences. A step that did not run left no settings, and gets none.

    `sources` says what each stage read. An earlier release did not record that. One language's data open the
    paragraph, and those of several each get a paragraph after it.
    """
    sources = sources or {}
    if len(languages) == 1:
        yield from _language_data(languages[0], sources)
    yield from _shared_tables(sources)
    results = [result for language in languages for result in language["results"]]
    if skipgram := used_settings(settings, SkipGramSettings):
        conditions = [_CONDITIONS[each] for each in dict.fromkeys(one["condition"] for one in results)]
        windows = sorted({result["window"] for result in results})
        choice = ", chosen on each dev half" if len(windows) > 1 else ""
        yield (
            f"Following Kann (2019), we trained skip-gram embeddings (Mikolov et al. 2013) on the text "
            f"{in_words(conditions)}, with "
            f"{skipgram.dimensions} dimensions, a window of {in_words(windows, 'or')}{choice}, {skipgram.negatives} "
            f"negative samples, a minimum count of {skipgram.min_count} and {skipgram.epochs} epochs."
        )
        yield f"The trainer was {_TRAINERS[skipgram.trainer]} of gensim (Řehůřek and Sojka 2010)."
    if nouns := used_settings(settings, LexiconSettings):
        yield f"Training nouns were those seen more than {nouns.more_than} times, less the evaluation nouns."
    if nouns and any(language.get("labels", {}).get("sources", {}).get("agreement") for language in languages):
        yield (
            "A noun's gender came from a treebank, or else from a logistic regression on the agreement of all its "
            f"tokens, if that gave it a probability of {nouns.confidence} or more."
        )
    for own in vectors:
        found = own.get("probe") or own["dimension"]
        yield (
            f"The vectors “{own['name']}” ({found['vectors']['dimensions']} dimensions) were centred, scaled, and "
            f"evaluated on {found['evaluation']['nouns']:,} nouns."
        )
    yield from _experiments(languages, settings)
    yield from _whorf(settings)
    for language in languages if len(languages) > 1 else ():
        yield NEW_PARAGRAPH
        yield from _language_data(language, sources)


def _language_data(language: Language, sources: Mapping[str, Sources]) -> Iterator[str]:
    corpus, nouns = language["corpus"], language["lexicon"]
    yield (
        f"For {language['name']} we used {corpus['tokens']:,} tokens of {corpus['title']}, with "
        f"{_ANNOTATION[language['annotator']]}, which gave {nouns['training_nouns']:,} training nouns and "
        f"{nouns['evaluation_nouns']:,} inanimate evaluation nouns."
    )
    code = language["results"][0]["language"]
    tagger, lexicon, repair, adjectives, things = (
        sources.get(f"{step}-{code}", {}) for step in ("tagger", "lexicon", "repair", "adjectives", "things")
    )
    uses = {"trained": "train", "tested": "test"} if language["annotator"] != "stanza" else {"tested": "test"}
    if clauses := [f"{verb} on {titles_in_words(tagger[role])}" for verb, role in uses.items() if role in tagger]:
        yield f"The tagger was {', and '.join(clauses)}."
    if "treebanks" in lexicon:
        listed = f", and the evaluation nouns from {titles_in_words(own)}" if (own := lexicon.get("wordlist")) else ""
        yield f"Known genders came from {titles_in_words(lexicon['treebanks'])}{listed}."
    yield from correction_sentences({**repair, **lexicon})
    yield from table_sentences(lexicon.get("nouns", ()), "noun", "for evaluation")
    if wordnets := (adjectives or things).get("wordnets"):
        rated = f", and adjectives' ratings from {titles_in_words(own)}" if (own := adjectives.get("ratings")) else ""
        yield f"Word senses came from {titles_in_words(wordnets)}{rated}."


def _shared_tables(sources: Mapping[str, Sources]) -> Iterator[str]:
    """The tables that all languages share are mentioned only if the user changed them."""
    for role, noun, purpose, origin in (
        ("concepts", "concept", "of inanimate things", "from Kann's appendix"),
        ("translations", "concept", "with translations", "from Kann's Table 2"),
    ):
        tables = next((own[role] for own in sources.values() if role in own), ())
        yield from table_sentences(
            [each for each in tables if each["added"] or each["removed"]], noun, purpose, origin=origin
        )


def _experiments(languages: Sequence[Language], settings: Json) -> Iterator[str]:
    if splits := used_settings(settings, SplitSettings):
        yield f"The evaluation nouns were halved at random into dev and test {splits.count} times."
    if probe := used_settings(settings, ProbeSettings):
        pruned = " with successive halving" if settings.get("gender.probe.pruner") == "halving" else ""
        search = f"{probe.trials} trials of TPE{pruned}" if probe.sampler == "tpe" else "a grid"
        rates = in_words([probe.learning_rate, *probe.other_learning_rates], "or")
        yield (
            f"Each dev half chose, from {search} in Optuna (Akiba et al. 2019), a multilayer perceptron of depth "
            f"{in_words(probe.depths, 'or')}, "
            f"width {in_words(probe.widths, 'or')} and nonlinearity {in_words(probe.nonlinearities, 'or')}, trained by "
            f"Adam (Kingma and Ba 2015) at a rate of {rates} for up to {probe.epochs} epochs."
        )
    if verdict := used_settings(settings, VerdictSettings):
        judged = [each for language in languages for each in language["verdicts"].values()]
        tests, seeds = sum(each["tested"] for each in judged), max((len(each["by_seed"]) for each in judged), default=1)
        averaged = f", averaged over {seeds} embedding seeds," if seeds > 1 else ""
        corrected = f" with Holm’s correction over {tests} tests (Holm 1979)" if tests > 1 else ""
        yield (
            f"Balanced test accuracy{averaged} was tested with {verdict.permutations} permutations of the nouns' "
            f"genders that repeat this choice, at a level of {verdict.alpha}{corrected}; an effect was ruled out only "
            f"if its upper bound lay within {verdict.margin} of chance and a positive control passed."
        )
    if dimension := used_settings(settings, DimensionSettings):
        how = "in closed form" if dimension.method == "closed_form" else f"in {dimension.steps} steps of Adam"
        yield (
            f"An ultradense gender dimension (Rothe et al. 2016) was fitted on each dev half {how}, and scored by "
            "Spearman's rho on the test half."
        )


def _whorf(settings: Json) -> Iterator[str]:
    if things := used_settings(settings, ThingSettings):
        yield (
            f"All nouns with no animate sense in the wordnets and {things.min_count} tokens or more were classified by "
            "a linear probe in ten folds that kept related nouns together; it was scored, and the genders permuted, "
            f"within each WordNet class and each of {things.frequency_bands} bands of frequency."
        )
    if "gender.adjectives.scale" in settings and (own := used_settings(settings, AdjectiveSettings)):
        margin = f"{own.margin_points} points" if own.margin_points else f"{own.margin} of the gap among persons"
        carried = ", carried over from English through the wordnets," if own.in_english else ""
        yield (
            f"For the adjective test, after Boroditsky et al. (2003), the mean {own.scale} rating{carried} of the "
            "distinct adjectives of each noun "
            f"that had {own.min_adjectives} or more was regressed on its gender, weighted by their number, with "
            f"effects for class and frequency and errors clustered by family; a gap of {margin} was ruled out only "
            "by two one-sided tests, and if persons differed."
        )
