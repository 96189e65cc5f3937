"""Random draws that are the same on every platform and Python version.

Python promises that only of `Random.random()` under an integer seed, so all else is built on it.
"""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

_BITS_A_DRAW = 53


class Rng:
    def __init__(self, *seed: str | int) -> None:
        digest = hashlib.sha256("\x1f".join(map(str, seed)).encode()).digest()
        self._random = random.Random(int.from_bytes(digest, "big")).random

    def fraction(self) -> float:
        """Uniform on [0, 1)."""
        return self._random()

    def chance(self, probability: float = 0.5) -> bool:
        return self._random() < probability

    def below(self, bound: int) -> int:
        """An integer from 0 to `bound` - 1, however large `bound` is."""
        value, bits = 0, 0
        while bits < bound.bit_length() + 24:  # the spare bits make the modulo's bias negligible
            value = value << _BITS_A_DRAW | int(self._random() * 2**_BITS_A_DRAW)
            bits += _BITS_A_DRAW
        return value % bound

    def between(self, low: int, high: int) -> int:
        """Both ends included."""
        return low + self.below(high - low + 1)

    def choice(self, values: Sequence[T]) -> T:
        return values[self.below(len(values))]

    def sample(self, values: Iterable[T], count: int) -> list[T]:
        """`values` must have a fixed order, so never a set."""
        pool = list(values)
        if count > len(pool):
            raise ValueError(f"cannot draw {count} of {len(pool)} values")
        for index in range(count):
            other = self.between(index, len(pool) - 1)
            pool[index], pool[other] = pool[other], pool[index]
        return pool[:count]

    def shuffled(self, values: Iterable[T]) -> list[T]:
        pool = list(values)
        return self.sample(pool, len(pool))
