"""The gender study's terms of art, which its chapters explain where each first appears."""

TERMS = {
    "Verdict": (
        "“Effect” means that chance is an unlikely explanation. “No effect” means that any effect as large as the "
        "margin is ruled out. “Inconclusive” means that the data show neither."
    ),
    "Margin": "The smallest effect that would matter. It is a setting, and the figures shade it grey.",
    "Interval": "The range of values that the data are compatible with. Tables give it in brackets.",
    "p": "How often chance alone would give a result at least this strong. A smaller p is stronger evidence.",
    "Corrected p": "A p that is raised to allow for making several tests, one of which could succeed by luck.",
    "Wordnet": "A dictionary that gives each noun its concepts, and a broad class of meaning such as plant or food.",
    "Gap": "The mean score of the feminine nouns less that of the masculine ones, in points of the rating scale.",
    "Embedding": (
        "A list of numbers, or vector, for each word, learned from the words that stand around it in the corpus. Those "
        "words are its context, and the window is how many on each side count."
    ),
    "Probe": "A classifier that learns to guess a noun's gender from its vector, and is then scored on other nouns.",
    "Balanced accuracy": (
        "The share of right guesses, with both genders counted alike. Chance gives 50%, however rare one gender is."
    ),
    "Leak": (
        "Agreement that survives lemmatising, because the masculine and feminine forms of a word were given two lemmas."
    ),
    "Agreement removed": (
        "The text with every word replaced by its lemma, and the leaks that were found repaired. Settings and files "
        "call it “neutral”."
    ),
    "Derived and underived": (
        "A derived noun has an ending that fixes both a gender and a kind of meaning, as Spanish -ción does."
    ),
    "The versions of the text": (
        "Kann compares four, which settings and files call by the names in brackets: as written (forms), only nouns "
        "lemmatised (nouns), all but nouns lemmatised (not_nouns) and all lemmatised (lemmata). The last two still "
        "have leaks."
    ),
    "Split": (
        "One random halving of the evaluation nouns. One half (dev) chooses the probe, and the other (test) scores it. "
        "Results are means over the splits."
    ),
    "Network": (
        "The paper's probe is a small neural network, or MLP. Its depth is the number of layers, its width their size, "
        "and its nonlinearity the function between them. The sweep tries each combination."
    ),
    "Plain accuracy": "The paper's measure: the share of right guesses. It must beat guessing the commoner gender.",
    "Seed": "The start of the random numbers with which an embedding is trained. Another seed gives other vectors.",
    "Gender dimension": (
        "The one direction among the vectors that best parts feminine from masculine nouns, which the paper calls "
        "ultradense. It is found on half of the nouns, and the held-out half is placed on it."
    ),
    "Rho": "Spearman's rank correlation between a noun's place on that dimension and its gender: 0 is none.",
}
