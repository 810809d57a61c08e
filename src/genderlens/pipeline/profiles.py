"""Profiles: named values for the keys that choose the data and its size. They touch no other key."""

from typing import Any, Literal

Profile = Literal["quick", "embedded", "multilingual", "paper"]

_UN_DEBATES = {
    "bias.corpus": "un-debates",
    "bias.occupations": "garg-occupations",
    "bias.associations": "weat",
    "bias.counts.first_year": 1970,
    "bias.counts.last_year": 2018,
    "bias.counts.period_years": 1,
    "bias.counts.vocabulary": 2000,
    "bias.smoothing.dimensions": 48,
    "bias.smoothing.warm_up_steps": 300,
    "bias.smoothing.steps": 1000,
    "bias.baselines.vocabulary": 500,
    "bias.baselines.dimensions": 16,
    "bias.trajectories.min_pair_count": 50,
    "bias.trajectories.min_ranked_count": 500,
    "bias.trajectories.neighbour_years": 10,
    "bias.others": {},
}
_PAPER_SIZES = {
    "bias.counts.vocabulary": 10_000,
    "bias.smoothing.dimensions": 100,
    "bias.baselines.vocabulary": 2000,
    "bias.baselines.dimensions": 48,
}
_STATE_OF_THE_UNION = {
    "counts": {"first_year": 1790, "last_year": 2029, "period_years": 5, "vocabulary": 2000},
    "smoothing": {"dimensions": 48},
    "trajectories": {"min_pair_count": 20, "min_ranked_count": 100, "neighbour_years": 40},
}
_CONGRESSIONAL_RECORD = {
    "counts": {"first_year": 1875, "last_year": 2011, "period_years": 2},
    "trajectories": {"neighbour_years": 20},
}
_GOOGLE_BOOKS = {
    "counts": {"first_year": 1800, "last_year": 2008, "period_years": 1},
    "smoothing": {"dimensions": 200},
    "trajectories": {"neighbour_years": 30},
}
_OPEN_CORPORA = {
    "bg": "exams-bg",
    "es": "eltec-es",
    "fr": "eltec-fr",
    "he": ["svlm-he", "hedracor", "bialik-tchernichovsky"],
    "it": "eltec-it",
    "pl": "eltec-pl",
    "ro": "eltec-ro",
    "ru": "ruslit",
    "sk": ["wikigold-sk", "ud-sk-snk-source-a1", "hviezdoslav"],
}

PROFILES: dict[Profile, dict[str, Any]] = {
    "quick": {
        "profile": "quick",
        "gender.corpora": {"es": "eltec-es"},
        "gender.skipgram.trainer": "compiled",
        **_UN_DEBATES,
    },
    "embedded": {
        "profile": "embedded",
        "gender.corpora": {"synthetic": "synthetic"},
        "gender.skipgram.trainer": "gensim",
        "bias.corpus": "sotu",
        "bias.occupations": None,
        "bias.associations": None,
        "bias.counts.first_year": 1790,
        "bias.counts.last_year": 2029,
        "bias.counts.period_years": 10,
        "bias.counts.vocabulary": 1000,
        "bias.smoothing.dimensions": 24,
        "bias.smoothing.warm_up_steps": 150,
        "bias.smoothing.steps": 1000,
        "bias.baselines.vocabulary": 200,
        "bias.baselines.dimensions": 8,
        "bias.trajectories.min_pair_count": 20,
        "bias.trajectories.min_ranked_count": 100,
        "bias.trajectories.neighbour_years": 40,
        "bias.others": {},
    },
    "multilingual": {
        "profile": "multilingual",
        "gender.corpora": _OPEN_CORPORA,
        "gender.max_words": 3_000_000,
        "gender.windows": [2],
        **_UN_DEBATES,
        **_PAPER_SIZES,
        "bias.others": {"sotu": _STATE_OF_THE_UNION},
    },
    "paper": {
        "profile": "paper",
        "gender.corpora": {language: f"wikipedia-{language}" for language in _OPEN_CORPORA},
        "gender.max_words": None,
        "gender.windows": [2, 5, 10],
        "gender.full_treebanks": True,
        "gender.skipgram.bit_exact": False,
        **_UN_DEBATES,
        **_PAPER_SIZES,
        "bias.others": {"congressional-record": _CONGRESSIONAL_RECORD, "google-books": _GOOGLE_BOOKS},
    },
}

FORMER_VALUES: dict[Profile, dict[str, Any]] = {"embedded": {"bias.smoothing.steps": 80}}
"""What an earlier release's profile wrote to params.yaml, and is therefore no choice of the user's."""
