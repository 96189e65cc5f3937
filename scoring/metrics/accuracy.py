"""How often the answers are right. An entrant's domains count the same."""

from scoring.metrics.metric import CORRECT, Metric, Needs

METRICS = (
    Metric(
        "accuracy",
        "Mean domain accuracy",
        "The mean of its domains' accuracies: each counts the same, however few its items.",
        higher_is_better=True,
        needs=CORRECT,
        compute=lambda groups, correct: groups.domain_mean(correct),
        trial_filter={"correct": True},
        phrase="accuracy",
        placed=True,
        compared=True,
        watched="domain_mean",
    ),
    Metric(
        "strict_accuracy",
        "Mean domain strict accuracy",
        "The mean of its domains' accuracies, with unanswered trials counted against it.",
        higher_is_better=True,
        needs=Needs(lambda trials: 1.0 * (trials.correct == 1), CORRECT.missing),
        compute=lambda groups, right: groups.domain_mean(right),
        trial_filter={"correct": True},
        placed=True,
    ),
)
