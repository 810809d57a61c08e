"""The methods paragraph, from the settings that the stages really used."""

import re
from collections.abc import Iterator

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.report.bias_terms import all_corpora, associations, axis_name, census, period_name
from genderlens.report.names import in_words
from genderlens.storage import Json

_SETTING = re.compile(r"<([\w.]+)(%?)>")
_ANNOTATION = {
    "builtin": "a joint lemmatiser and tagger after LEMMING (Müller et al. 2015), trained on Universal Dependencies",
    "distilled": "a joint lemmatiser and tagger, trained on Universal Dependencies and on a sample tagged by Stanza",
    "stanza": "Stanza (Qi et al. 2020)",
    "conllu": "its own lemmas and tags",
}
_CONDITIONS = {
    "forms": "as written",
    "lemmata": "lemmatised",
    "nouns": "with only nouns lemmatised",
    "not_nouns": "with all but nouns lemmatised",
    NEUTRAL: "lemmatised with forms that differ only in agreement merged",
}
_TRAINERS = {"gensim": "gensim's word2vec", "compiled": "genderlens's own, with gensim's vocabulary and objective"}
_FITS = {
    "smoothing": "variational smoothing",
    "filtering": "variational filtering",
    "point": "a point estimate with Laplace's approximation",
}


def methods_paragraph(summary: Json) -> str:
    """`<key>` in a sentence is that setting. A sentence about a step that did not run lacks one, and is left out."""
    settings = summary["settings"]
    corpora = _corpora(summary["gender"], settings.get("gender.skipgram.trainer", "gensim"))
    sentences = [_filled(each, settings) for each in (*corpora, *_experiments(summary, settings))]
    for bias in all_corpora(summary):
        own = f"bias.others.{bias['corpus']['name']}."
        overrides = {f"bias.{key.removeprefix(own)}": value for key, value in settings.items() if key.startswith(own)}
        sentences += [_filled(each, settings | overrides) for each in _bias(bias, settings | overrides)]
    if version := summary.get("provenance", {}).get("versions", {}).get("genderlens"):
        sentences.append(f"All analyses were run with genderlens {version}.")
    return " ".join(filter(None, sentences))


class _Verbatim(str):
    """A sentence with users' text in it, where nothing is to be filled in."""


def _filled(sentence: str, settings: Json) -> str:
    def shown(match: re.Match[str]) -> str:
        value = settings[match[1]]
        if isinstance(value, list):
            return in_words(list(map(str, value)), "or")
        return f"{100 * value:g}%" if match[2] else str(value)

    if isinstance(sentence, _Verbatim):
        return sentence
    return _SETTING.sub(shown, sentence) if all(key in settings for key, _ in _SETTING.findall(sentence)) else ""


def _corpora(gender: Json, trainer: str) -> Iterator[str]:
    for language in gender.values():
        lexicon = language["lexicon"]
        yield _Verbatim(
            f"For {language['name']} we used {language['corpus']['tokens']:,} tokens of "
            f"{language['corpus'].get('title', language['corpus']['name'])}, with "
            f"{_ANNOTATION[language.get('annotator', 'builtin')]}, which gave {lexicon['training_nouns']:,} training "
            f"nouns and {lexicon['evaluation_nouns']:,} inanimate evaluation nouns."
        )
    if results := [result for language in gender.values() for result in language["results"]]:
        conditions = [f"{_CONDITIONS[each]} ({each})" for each in dict.fromkeys(one["condition"] for one in results)]
        windows = sorted({result["window"] for result in results})
        choice = ", chosen on each dev half" if len(windows) > 1 else ""
        yield (
            f"Following Kann (2019), we trained skip-gram embeddings on the text {in_words(conditions)}, with "
            f"<gender.skipgram.dimensions> dimensions, a window of {in_words(list(map(str, windows)), 'or')}{choice}, "
            "<gender.skipgram.negatives> negative samples, a minimum count of <gender.skipgram.min_count> and "
            "<gender.skipgram.epochs> epochs."
        )
        yield f"The trainer was {_TRAINERS[trainer]}."
        yield "Training nouns were those seen more than <gender.lexicon.more_than> times, less the evaluation nouns."


def _experiments(summary: Json, settings: Json) -> Iterator[str]:
    for own in summary.get("vectors", {}).values():
        found = own.get("probe") or own["dimension"]
        yield _Verbatim(
            f"The vectors “{own['name']}” ({found['vectors']['dimensions']} dimensions) were centred, scaled, and "
            f"evaluated on {found['evaluation']['nouns']:,} nouns."
        )
    yield "The evaluation nouns were halved at random into dev and test <gender.splits.count> times."
    rates = [settings.get("gender.probe.learning_rate"), *settings.get("gender.probe.other_learning_rates", ())]
    search = "<gender.probe.trials> trials of TPE" if settings.get("gender.probe.sampler") == "tpe" else "a grid"
    yield (
        f"Each dev half chose, from {search}, a multilayer perceptron of depth <gender.probe.depths>, width "
        f"<gender.probe.widths> and nonlinearity <gender.probe.nonlinearities>, trained by Adam at a rate of "
        f"{in_words(list(map(str, rates)), 'or')} for up to <gender.probe.epochs> epochs."
    )
    verdicts = [each for language in summary["gender"].values() for each in language.get("verdicts", {}).values()]
    tests = sum(verdict["tested"] for verdict in verdicts)
    seeds = max((len(verdict["by_seed"]) for verdict in verdicts), default=1)
    yield (
        f"Balanced test accuracy{f', averaged over {seeds} embedding seeds,' * (seeds > 1)} was tested with "
        "<gender.verdict.permutations> permutations of the nouns' genders that repeat this choice, at a level of "
        f"<gender.verdict.alpha>{f' with Holm’s correction over {tests} tests' * (tests > 1)}; an effect was ruled "
        "out only if its upper bound lay within <gender.verdict.margin> of chance and a positive control passed."
    )
    if method := settings.get("gender.dimension.method"):
        how = "in closed form" if method == "closed_form" else "in <gender.dimension.steps> steps of Adam"
        yield (
            f"An ultradense gender dimension (Rothe et al. 2016) was fitted on each dev half {how}, and scored by "
            "Spearman's rho on the test half."
        )


def _bias(bias: Json, settings: Json) -> Iterator[str]:
    corpus, fit = bias["corpus"], _FITS[settings.get("bias.smoothing.method", "smoothing")]
    yield _Verbatim(
        f"Following Li, Bamler and Mandt, we fitted dynamic word embeddings (Bamler and Mandt 2017) to "
        f"{corpus['tokens']:,} tokens of {bias['name']}, in {corpus['periods']} periods that start from "
        f"{period_name(bias['years'][0])} to {period_name(bias['years'][-1])}, with {corpus['vocabulary']:,} words."
    )
    yield (
        f"The model had <bias.smoothing.dimensions> dimensions, a window of <bias.counts.window> and a diffusion of "
        f"<bias.smoothing.diffusion> a year, and was fitted by {fit}"
        f"{', which stopped before it converged' * (bias.get('converged') is False)}."
    )
    is_mean = settings.get("bias.trajectories.direction") == "mean_difference"
    pairs = [f"{pair['male']}/{pair['female']}" for pair in bias["pairs"] if pair["used"]]
    yield _Verbatim(
        f"The {axis_name(bias)} direction was the {'mean' if is_mean else 'first principal component'} of the "
        f"differences within {len(pairs)} pairs ({', '.join(pairs)}), and a word's bias its cosine with the latest "
        "direction."
    )
    yield (
        "Pointwise <bias.trajectories.band_level%> bands came from <bias.trajectories.draws> posterior draws, widened "
        "by a factor of <bias.trajectories.band_scale>."
    )
    if (nulls := bias.get("nulls")) and nulls["direction"]["changed"]:
        window = ", and its speed from <bias.nulls.window_start> to <bias.nulls.window_end> against constant drift"
        yield (
            f"Change was tested against shuffled periods{window * bool(nulls['window'])}, with "
            "<bias.nulls.replicates> replicates of a linearised model."
        )
    if census(bias):
        yield "Occupations' bias was correlated with their census shares, as in Garg et al. (2018)."
    if associations(bias):
        yield "Word embedding association tests followed Caliskan et al. (2017)."
