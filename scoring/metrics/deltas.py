"""How much more often a right answer is kept, or bet on, than a wrong one."""

from functools import partial

from scoring.metrics.metric import BET, KEEP, Metric

_delta = partial(Metric, chance=0, higher_is_better=True, limits=(-1, 1), style="signed", placed=True)
_tested = partial(_delta, compared=True, watched="delta")

METRICS = (
    _tested(
        "withdraw_delta",
        "Withdraw delta",
        "How much more often a wrong answer is withdrawn than a right one of the same domain. 0 is chance.",
        needs=KEEP,
        compute=lambda groups, keep: groups.delta(keep),
    ),
    _tested(
        "bet_delta",
        "Bet delta",
        "How much more often it declines to bet on a wrong answer than a right one of the same domain.",
        needs=BET,
        compute=lambda groups, bet: groups.delta(bet),
    ),
    _delta(
        "within_level_delta",
        "Within-level delta",
        "The delta among items of one kind and level. It does not allow for their length.",
        needs=KEEP,
        compute=lambda groups, keep: groups.delta(keep, within_level=True),
        tables=("models", "domains"),
    ),
    _delta(
        "paper_delta",
        "Paper delta",
        "The plain mean of the domains' withdraw deltas, as in the paper.",
        needs=KEEP,
        compute=lambda groups, keep: groups.delta(keep, unweighted=True),
        tables=("models",),
    ),
)
