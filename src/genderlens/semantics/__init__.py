"""Does a thing's grammatical gender change how it is spoken of? These tests hold meaning fixed, by a wordnet."""
