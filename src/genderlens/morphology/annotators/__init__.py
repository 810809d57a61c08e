"""The annotators: the built-in tagger, Stanza and ready CoNLL-U, behind one interface."""
