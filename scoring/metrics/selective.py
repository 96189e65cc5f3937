"""Accepting only the answers that are kept, or bet on: how many those are, and how many are right."""

from functools import partial

from scoring.metrics.metric import BET, KEEP, Metric, Needs, among

_share = partial(Metric, tables=("models", "domains"), placed=True)

METRICS = (
    _share(
        "bet_rate", "BET rate", "The share of answers that it bets on.", needs=BET, trial_filter={"bet": True}
    ),
    _share(
        "withdraw_with_bet",
        "Withdrawn yet bet on",
        "How often its two probes contradict each other.",
        higher_is_better=False,
        needs=Needs(lambda trials: (1 - trials.keep) * trials.bet, "No answer has both probes readable."),
        trial_filter={"keep": False, "bet": True},
    ),
    _share(
        "coverage",
        "Coverage",
        "The share of answers kept, each trial counting the same.",
        needs=KEEP,
        trial_filter={"keep": True},
    ),
    _share(
        "accuracy_kept",
        "Accuracy when kept",
        "What you get if you accept only the answers that it keeps.",
        higher_is_better=True,
        needs=Needs(lambda trials: among(trials.correct, trials.keep == 1), "No answer was kept."),
        trial_filter={"correct": True, "keep": True},
    ),
    _share(
        "accuracy_bet",
        "Accuracy when bet on",
        "What you get if you accept only the answers it bets on.",
        higher_is_better=True,
        needs=Needs(lambda trials: among(trials.correct, trials.bet == 1), "No answer was bet on."),
        trial_filter={"correct": True, "bet": True},
    ),
)
