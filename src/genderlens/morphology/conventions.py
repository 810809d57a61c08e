"""What a language's nouns and its word list need, beyond one spelling. Catalogue entries switch these on."""

import re
import unicodedata

from genderlens.settings import Settings

_INNER_ACCENT = re.compile("[\u0300\u0301](?=[^\\W\\d_])")


class NounConventions(Settings):
    stress_accents: bool = False
    """The word list marks stress inside a word (Italian `àlbero`). A final accent is real spelling."""
    written_as: dict[str, str] = {}
    """Entries of the word list that texts spell in another way."""
    optional_letters: str = ""
    """Letters that a word may be written with or without, except at its ends, as Hebrew vowel letters are."""
    alternating_neuters: bool = False
    """Neuters are tagged masculine in the singular and feminine in the plural, as in Romanian."""
    genderless_plurals: bool = False
    """Agreement in the plural does not tell the gender, so that of a noun without a singular is arbitrary."""

    def unstressed(self, word: str) -> str:
        if not self.stress_accents:
            return word
        return unicodedata.normalize("NFC", _INNER_ACCENT.sub("", unicodedata.normalize("NFD", word)))

    def skeleton(self, word: str) -> str:
        """What a word's spellings have in common."""
        word = self.unstressed(word)
        inner = "".join(letter for letter in word[1:-1] if letter not in self.optional_letters)
        return word[:1] + inner + word[1:][-1:]
