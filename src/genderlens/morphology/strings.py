"""Strings as arrays of code points, which compiled code can read, hash and look up."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from genderlens.jit import compiled
from genderlens.storage import Array

EMPTY_HASH = -0x340D631B7BDDDCDB  # FNV-1a, in signed 64-bit arithmetic
_PRIME = 0x100000001B3


class Strings(NamedTuple):
    letters: Array
    offsets: Array
    """(strings + 1,) where each starts in `letters`."""


def code_points(text: str) -> Array:
    """Return the (letters,) code points of the text, lone surrogates included."""
    return np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)


def offsets_of(lengths: Array) -> Array:
    """Return (lengths + 1,) where consecutive runs of these lengths start, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def ranges(starts: Array, lengths: Array) -> Array:
    """Concatenate `range(start, start + length)` for each pair."""
    offsets = offsets_of(lengths)
    result: Array = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return result


def pack(strings: Sequence[str]) -> Strings:
    """Lay the strings end to end in one array of code points."""
    return Strings(code_points("".join(strings)), offsets_of(np.fromiter(map(len, strings), np.int64, len(strings))))


def unpack(strings: Strings) -> list[str]:
    """Turn packed strings back into Python's."""
    text = strings.letters[: strings.offsets[-1]].tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:stop] for start, stop in pairwise(strings.offsets.tolist())]


def take(strings: Strings, rows: Array) -> Strings:
    """Select the strings at these rows, in that order."""
    starts = strings.offsets[rows]
    lengths = strings.offsets[rows + 1] - starts
    return Strings(strings.letters[ranges(starts, lengths)], offsets_of(lengths))


def join(*groups: Strings) -> Strings:
    """Concatenate groups of strings into one, without the spare room at the end of each."""
    letters = np.concatenate([group.letters[: group.offsets[-1]] for group in groups])
    return Strings(letters, offsets_of(np.concatenate([np.diff(group.offsets) for group in groups])))


def keys_of(strings: Strings, values: Array) -> Array:
    """Return (strings,) the hash of each string, mixed with its value."""
    keys: Array = (_hash_each(strings) ^ values) * _PRIME
    return keys


@compiled()
def _wrapped_product(first: int, second: int) -> int:
    """Multiply in unsigned arithmetic: the compiler assumes that a signed product never overflows."""
    return np.int64(np.uint64(first) * np.uint64(second))  # type: ignore[return-value]


@compiled()
def mix(state: int, value: int) -> int:
    """Add a value to a 64-bit hash. It is wide enough to stand for what was hashed."""
    return _wrapped_product(state ^ value, _PRIME)


@compiled()
def hash_letters(letters: Array, start: int, stop: int) -> int:
    """Return the 64-bit FNV-1a hash of the code points `letters[start:stop]`."""
    state = EMPTY_HASH
    for at in range(start, stop):
        state = mix(state, letters[at])
    return state


@compiled()
def _hash_each(strings: Strings) -> Array:
    hashes = np.empty(len(strings.offsets) - 1, np.int64)
    for row in range(len(hashes)):
        hashes[row] = hash_letters(strings.letters, strings.offsets[row], strings.offsets[row + 1])
    return hashes


@compiled()
def slot_of(table: Array, key: int) -> int:
    """Return the row of a hash table that holds the key, or else the free row where it belongs."""
    slot = (_wrapped_product(key, 0x2545F4914F6CDD1D) >> 32) & (len(table) - 1)
    while table[slot, 1] and table[slot, 0] != key:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@compiled()
def hash_table(keys: Array, values: Array) -> Array:
    """Build a (slots, 2) table of keys and their values, which are not 0. Equal keys' values are joined bit by bit."""
    size = 2
    while size <= 2 * len(keys):
        size *= 2
    table = np.zeros((size, 2), np.int64)
    for row in range(len(keys)):
        slot = slot_of(table, keys[row])
        table[slot, 0] = keys[row]
        table[slot, 1] |= values[row]
    return table


@compiled()
def look_up(table: Array, keys: Array) -> Array:
    """Return (keys,) each key's value, or 0 if the table lacks it."""
    values = np.empty(len(keys), np.int64)
    for row in range(len(keys)):
        values[row] = table[slot_of(table, keys[row]), 1]
    return values
