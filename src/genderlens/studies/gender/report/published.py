"""Both papers' results, to show beside ours. Kann's rest on full UD training sets and the Wikipedias of 2018."""

LEMMA_ACCURACY = {
    "bg": {"all": 0.966, "unseen": 0.821},
    "es": {"all": 0.985, "unseen": 0.917},
    "fr": {"all": 0.984, "unseen": 0.896},
    "he": {"all": 0.965, "unseen": 0.796},
    "it": {"all": 0.982, "unseen": 0.912},
    "pl": {"all": 0.965, "unseen": 0.869},
    "ro": {"all": 0.981, "unseen": 0.890},
    "ru": {"all": 0.965, "unseen": 0.881},
    "sk": {"all": 0.950, "unseen": 0.866},
}
"""Table 1."""

MOST_GENDERED = {
    "es": {
        "forms": {
            "feminine": "estrella (f), ola (f), bolsa (f), isla (f), carta (f)",
            "masculine": "sonido (m), labio (m), tejido (m), lazo (m), nudo (m)",
        },
        "lemmata": {
            "feminine": "labio (m), mejilla (f), entendimiento (m), ángulo (m), vena (f)",
            "masculine": "hoguera (f), aldea (f), esquí (m), altitud (f), silla (f)",
        },
    }
}
"""Table 3, which has no other language or condition."""

RHO = {
    "bg": {"forms": 0.8465, "nouns": 0.7829, "not_nouns": 0.0238, "lemmata": 0.0780},
    "es": {"forms": 0.8547, "nouns": 0.8479, "not_nouns": 0.2265, "lemmata": 0.0680},
    "fr": {"forms": 0.8508, "nouns": 0.8423, "not_nouns": 0.1924, "lemmata": 0.0688},
    "he": {"forms": 0.6309, "nouns": 0.5653, "not_nouns": 0.1857, "lemmata": 0.0994},
    "it": {"forms": 0.8268, "nouns": 0.8070, "not_nouns": 0.0921, "lemmata": 0.0293},
    "pl": {"forms": 0.1842, "nouns": 0.0343, "not_nouns": 0.0646, "lemmata": 0.1492},
    "ro": {"forms": 0.8237, "nouns": 0.5314, "not_nouns": 0.1421, "lemmata": 0.0852},
    "ru": {"forms": 0.7922, "nouns": 0.7009, "not_nouns": 0.4202, "lemmata": 0.1879},
    "sk": {"forms": 0.8274, "nouns": 0.8102, "not_nouns": 0.3321, "lemmata": 0.1514},
}
"""Table 4."""

ACCURACY = (
    "The paper's text gives no numbers for that figure. It reports that text as written, or with only the nouns "
    "lemmatised, beats the commoner gender by up to 30 points (all p < 0.05), that the other two versions rarely beat "
    "it and never significantly, and that a window of 2 is best."
)
