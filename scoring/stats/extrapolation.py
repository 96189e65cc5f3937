"""From what a sample of trials used to what a whole job will use.

A log-linear fit with variance in proportion to the mean (quasi-Poisson) keeps the sample's total, so on a
balanced sample it is a regression estimator: little biased even where the fit's shape is wrong, and more
precise than the sample's mean where it is right (Särndal, Swensson and Wretman 1992, chapter 6).
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

_MOST_DOMAINS = 20
_ITERATIONS = 12

Floats = NDArray[np.float64]


class Features(NamedTuple):
    domain: str
    level: int
    length: int


class Extrapolation:
    def __init__(self, sample: Sequence[Features], population: Sequence[Features]) -> None:
        common = Counter(each.domain for each in sample).most_common(_MOST_DOMAINS)
        domains = [name for name, times in common if times > 1]
        table = np.array(
            [
                [1, each.level, math.log1p(each.length), *(each.domain == name for name in domains)]
                for each in (*sample, *population)
            ],
            dtype=float,
        )
        seen = table[: len(sample), 1:3]
        spread = np.maximum(seen.std(axis=0), (1, 0.3))  # a feature that hardly varied must not be magnified
        table[:, 1:3] = (table[:, 1:3] - seen.mean(axis=0)) / spread
        self._sample, self._population = table[: len(sample)], table[len(sample) :]
        # A ridge, so that a domain seen a few times stays near the others.
        self._penalty = np.diag([0, 0.1, 1, *[2] * len(domains)])

    def mean(self, used: Floats) -> float:
        """For a trial of the population."""
        if not used.any():
            return 0.0
        predicted = np.exp(np.minimum(self._population @ self._fit(used / used.mean()), 10)) * used.mean()
        return float(predicted.mean())

    def factor(self, used: Floats, trials: int) -> float:
        """The 95% range of a total over so many trials is its estimate divided and multiplied by this."""
        if not used.any():
            return 1.0
        x, y = self._sample, used / used.mean()
        fitted = np.exp(x @ self._fit(y))
        weighted = x * fitted[:, None]
        leverage = np.einsum("ij,ji->i", weighted, np.linalg.solve(x.T @ weighted + self._penalty, x.T))
        # Each residual as if its trial had been left out of the fit. The job's own luck adds the last term.
        variance = np.mean(((y - fitted) / (1 - np.minimum(leverage, 0.9))) ** 2) * (1 / len(y) + 1 / trials)
        return math.exp(stdtrit(max(1, len(y) - leverage.sum()), 0.975) * math.sqrt(variance))

    def _fit(self, y: Floats) -> Floats:
        x, weights = self._sample, np.zeros(self._sample.shape[1])
        for _ in range(_ITERATIONS):
            fitted = np.exp(x @ weights)
            gradient = x.T @ (y - fitted) - self._penalty @ weights
            step = np.linalg.solve(x.T @ (x * fitted[:, None]) + self._penalty, gradient)
            weights += step / max(1, np.abs(x @ step).max())
        return weights
