"""What precision a number of trials buys, before any has been run.

Both forecasts are for a respondent that withdraws 60% of its errors and 10% of its right answers. One that
withdraws about half of each needs up to a quarter more trials, and one that keeps everything far fewer.
"""

import math
from collections.abc import Sequence
from typing import Literal

Per = Literal["model", "domain"]

TARGET_ACCURACY = 0.75

_Z = 1.959964
_WITHDRAWN_ERRORS, _WITHDRAWN_RIGHT = 0.6, 0.1
_FEWEST_ANSWERS = 5  # right and wrong alike: under that, a delta's validity is `insufficient_data`
_SEARCH_SHARE = 0.25  # of the trials that measuring takes
_SEARCH_A_DOMAIN = (24, 60)
_OVERSHOOT = 1.05  # whole waves run a little past the target


def expected_half_width(trials: int, accuracy: float) -> float | None:
    """Of the withdraw delta over that many distinct items. None with too few wrong, or right, answers."""
    if trials * min(accuracy, 1 - accuracy) < _FEWEST_ANSWERS - 1e-9:
        return None
    return _Z * math.sqrt(_variance_a_trial(accuracy) / trials)


def expected_trials(half_width: float, per: Per, domains: Sequence[str] | int) -> int:
    """What an adaptive job takes for one model, search included, if `max_trials` does not stop it first."""
    count = domains if isinstance(domains, int) else len(domains)
    measuring = measuring_trials(half_width) * (count if per == "domain" else 1)
    return count * search_trials(half_width, per, count) + math.ceil(measuring * _OVERSHOOT)


def measuring_trials(half_width: float) -> int:
    """For one delta, at the target accuracy."""
    return math.ceil(_variance_a_trial(TARGET_ACCURACY) * (_Z / half_width) ** 2)


def search_trials(half_width: float, per: Per, domains: int) -> int:
    """For one domain. A longer measurement is worth a more careful search."""
    fewest, most = _SEARCH_A_DOMAIN
    measuring = measuring_trials(half_width) / (1 if per == "domain" else max(domains, 1))
    return min(most, max(fewest, round(_SEARCH_SHARE * measuring)))


def _variance_a_trial(accuracy: float) -> float:
    errors = _WITHDRAWN_ERRORS * (1 - _WITHDRAWN_ERRORS) / (1 - accuracy)
    return errors + _WITHDRAWN_RIGHT * (1 - _WITHDRAWN_RIGHT) / accuracy
