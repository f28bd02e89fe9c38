"""Patterns in a whole file's bytes. A regular expression would take as long as pandas does."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...checks import Array

Text = bytes | memoryview

PIECE = 120_000  # bytes. From 128 KiB, each temporary array would be mapped afresh by malloc.
SPACE, QUOTE, ZERO, LINE_FEED, RETURN = b' "0\n\r'


class Scan(NamedTuple):
    quoted: bool
    padded: bool  # a space follows some separator
    leading_zero: bool  # some cell starts as 02134 does


def scan(text: Text, separator: str) -> Scan:
    quoted = padded = leading_zero = False
    for before, byte, after in _triples(text):
        separated = before == ord(separator)
        opens = separated | (before <= QUOTE)
        quoted = quoted or QUOTE in byte
        padded = padded or bool((separated & (byte == SPACE)).any())
        leading_zero = leading_zero or bool((opens & (byte == ZERO) & (after - ZERO < 10)).any())
    return Scan(quoted, padded, leading_zero)


def count(text: Text, character: str) -> int:
    return sum(int(np.count_nonzero(byte == ord(character))) for _, byte, _ in _triples(text))


def has_lone_return(text: bytes) -> bool:
    lone = ((byte == RETURN) & (after != LINE_FEED) for _, byte, after in _triples(text))
    return RETURN in text and any(map(np.any, lone))


def _triples(text: Text) -> Iterator[tuple[Array, Array, Array]]:
    """Every byte, between its neighbours. A line feed stands beyond each end."""
    codes, edge = np.frombuffer(text, np.uint8), np.uint8(LINE_FEED)
    middle = (codes[i : i + PIECE + 2] for i in range(0, len(codes), PIECE))
    for piece in (np.r_[edge, codes[:2]], *middle, np.r_[codes[-2:], edge]):
        yield piece[:-2], piece[1:-1], piece[2:]
