"""The built-in joint lemmatiser and morphological tagger, after LEMMING (Müller et al. 2015).

Each word gets candidate (lemma, tag) analyses from the treebank and from edit trees. A log-linear
chain model then chooses one analysis for every word of the sentence at once.
"""
