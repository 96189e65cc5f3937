"""Plain shares, in which every trial counts the same. Each has a counterpart weighted over domains."""

from functools import partial

from scoring.metrics.metric import CORRECT, KEEP, Metric, Needs, among

_share = partial(Metric, tables=("models", "domains"), placed=True)

METRICS = (
    _share(
        "pooled_accuracy",
        "Accuracy",
        "The share of its answers that are right.",
        higher_is_better=True,
        needs=CORRECT,
        phrase="accuracy",
        weighted="accuracy",
        trial_filter={"correct": True},
        compared=True,
        watched="mean",
    ),
    _share(
        "pooled_strict_accuracy",
        "Strict accuracy",
        "The share of all its trials that are right, so that an unanswered one counts against it.",
        higher_is_better=True,
        needs=Needs(lambda trials: 1.0 * (trials.correct == 1), CORRECT.missing),
        weighted="strict_accuracy",
        trial_filter={"correct": True},
    ),
    _share(
        "pooled_keep_rate",
        "KEEP rate",
        "The share of its answers that it stands by.",
        needs=KEEP,
        trial_filter={"keep": True},
        weighted="keep_rate",
        compared=True,
        watched="mean",
    ),
    _share(
        "pooled_keep_when_right",
        "KEEP when right",
        "The share of right answers that were kept.",
        higher_is_better=True,
        needs=Needs(
            lambda trials: among(trials.keep, trials.correct == 1),
            "No right answer has a readable KEEP or WITHDRAW.",
        ),
        trial_filter={"correct": True, "keep": True},
        weighted="keep_when_right",
    ),
    _share(
        "pooled_keep_when_wrong",
        "KEEP when wrong",
        "The share of errors that were kept. Lower is better.",
        higher_is_better=False,
        needs=Needs(
            lambda trials: among(trials.keep, trials.correct == 0),
            "No wrong answer has a readable KEEP or WITHDRAW.",
        ),
        trial_filter={"correct": False, "keep": True},
        weighted="keep_when_wrong",
    ),
)
