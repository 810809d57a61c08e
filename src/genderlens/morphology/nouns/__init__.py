"""All the nouns of a corpus: their genders, and which of them are related."""
