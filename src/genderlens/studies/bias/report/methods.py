"""The bias study's methods, from the settings that were really used. Their classes name each key."""

from collections.abc import Iterator, Mapping

from genderlens.config.schema import Group, group_in
from genderlens.diachronic.settings import CountSettings, SmoothingSettings, TrajectorySettings
from genderlens.report.sources import Sources, correction_sentences, titles_in_words
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.groups import held_fixed, selection_sentences
from genderlens.studies.bias.report.terms import associations, axis_name, census, interval_name, period_name
from genderlens.studies.bias.settings import BiasSettings

_ESTIMATORS = {
    "discriminant": "regularised discriminant",
    "principal_component": "first principal component (Bolukbasi et al. 2016)",
    "mean_difference": "mean",
}
_FITS = {
    "smoothing": "variational smoothing",
    "filtering": "variational filtering",
    "point": "a point estimate with Laplace's approximation",
}


def methods_sentences(bias: BiasResult, sources: Mapping[str, Sources] | None = None) -> Iterator[str]:
    """Yield the sentences of one corpus. A model that was given ready has no settings of its count and its fit.

    `sources` says what each stage of a workspace read. A command's result has its own.
    """
    corpus, settings = bias["corpus"], bias["settings"]
    yield (
        f"Following Li, Bamler and Mandt, we fitted dynamic word embeddings (Bamler and Mandt 2017) to "
        f"{corpus['tokens']:,} tokens of {bias['name']}, in {corpus['periods']} periods that start from "
        f"{period_name(bias['years'][0])} to {period_name(bias['years'][-1])}, with {corpus['vocabulary']:,} words."
    )
    if language := bias.get("lemmatised"):
        read = bias.get("sources") or (sources or {}).get(f"index-{corpus['name']}", {})
        yield (
            f"The text (language {language}) was lemmatised with a tagger trained on "
            f"{titles_in_words(read.get('train', ())) or 'a treebank'}, and forms that differ only in agreement were "
            "merged, while the words for men and for women were kept apart."
        )
        if further := read.get("gold"):
            yield f"Further genders and paradigms came from {titles_in_words(further)}."
        yield from correction_sentences(read)
    counts, fit = _used(settings, CountSettings), _used(settings, SmoothingSettings)
    if counts and fit:
        stopped = ", which stopped before it converged" if bias["converged"] is False else ""
        yield (
            f"The model had {fit.dimensions} dimensions, a window of {counts.window} and a diffusion of "
            f"{fit.diffusion} a year, and was fitted by {_FITS[fit.method]}{stopped}."
        )
    measuring = _used(settings, TrajectorySettings) or TrajectorySettings()
    estimator = _ESTIMATORS[bias.get("estimator") or settings.get("bias.trajectories.direction", "principal_component")]
    pairs = [f"{pair['male']}/{pair['female']}" for pair in bias["pairs"] if pair["used"]]
    yield (
        f"The {axis_name(bias)} direction was the {estimator} of the differences within {len(pairs)} pairs "
        f"({', '.join(pairs)}), and a word's bias its cosine with the latest direction."
    )
    if axis := bias.get("axis"):
        rated = " and against people's ratings" if axis["human_r"] is not None else ""
        yield (
            f"The direction was checked on {axis['anchor_words']} words that did not define it, from the pairs and "
            f"from model-labelled lists{rated}, and was judged {axis['verdict']}."
        )
    if resampling := bias.get("resampling"):
        yield (
            "A term's change was the rise of a weighted straight line through the mean score of its contexts in each "
            "period, adjusted for the frequencies of words, after an idea of Rodriguez et al. (2023). Its "
            f"{interval_name(bias)} and p-value came from a jackknife by {resampling['unit']} "
            f"({resampling['units']:,} units), with Holm's correction over the terms (Holm 1979)."
        )
    yield from selection_sentences(bias)
    if groups := bias.get("groups"):
        yield (
            f"The {len(groups['sizes'])} groups by {groups['by']} shared one model and direction, and were compared "
            f"by weighted regression of the same scores{held_fixed(groups)}, with the same jackknife and correction."
        )
    if found := bias.get("discovery"):
        yield f"The vocabulary was searched at a false discovery rate of {found['fdr']} (Benjamini and Hochberg 1995)."
    if bias.get("robustness"):
        yield "The model was refitted with another seed, with half the vocabulary, and with periods twice as long."
    if level := bias["band_level"]:
        draws, scale = measuring.draws, measuring.band_scale
        yield f"Pointwise {100 * level:g}% bands came from {draws} posterior draws, widened by a factor of {scale}."
    if (nulls := bias["nulls"]) and nulls["direction"]["changed"]:
        start, end = bias["window"]
        speed = f", and its speed from {start} to {end} against constant drift" if nulls["window"] else ""
        replicates = f"{nulls['replicates']} replicates of a linearised model"
        yield f"The direction's change was tested against shuffled periods{speed}, with {replicates}."
    if (baselines := bias.get("baselines")) and "independent" in baselines["likelihood"]:
        yield "The fit was compared, on held-out periods, with separate fits that were aligned (Hamilton et al. 2016)."
    if census(bias):
        yield "Occupations' bias was correlated with their census shares, as in Garg et al. (2018)."
    if associations(bias):
        yield "Word embedding association tests followed Caliskan et al. (2017)."


def _used(settings: Json, group: type[Group]) -> Group | None:
    return group_in(settings, "bias", BiasSettings, group)
