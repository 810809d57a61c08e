"""Figures of Kann (2019), shown beside ours. They rest on full UD training sets and 2018 Wikipedias."""

LEMMA_ACCURACY = {"es": {"all": 0.985, "unseen": 0.917}}
"""Table 1."""

RHO = {"es": {"forms": 0.8547, "nouns": 0.8479, "not_nouns": 0.2265, "lemmata": 0.0680}}
"""Table 4."""
