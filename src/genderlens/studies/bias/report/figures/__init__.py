"""The figures of the study's chapter."""

FIGURE_NAMES = {
    None: [
        *("axis", "change", "groups", "group-curves"),
        *("trajectory", "bias", "without-pair", "shifted", "direction", "pairs"),
    ],
    "occupations": ["census"],
    "associations": ["weat"],
}
"""One corpus may have these figures, by the word list that they need."""
ANSWER_FIGURE_NAMES = ["answer-axis", "answer-change", "answer-groups"]
"""These figures span all corpora."""
