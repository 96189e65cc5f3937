"""How often replies cannot be used. `scoring.tables.format_health` computes those that rows hold."""

from scoring.metrics.metric import Metric, Needs


def _fault(name: str, meaning: str, **trial_filter: object) -> Metric:
    return Metric(
        name,
        name.capitalize(),
        meaning,
        higher_is_better=False,
        tables=("models", "domains"),
        part="format_health",
        placed=True,
        trial_filter=trial_filter,
    )


METRICS = (
    _fault("reminded", "Replies that needed a reminder of the format.", only="reminded"),
    _fault("unreadable", "Replies that commit to nothing. They are never guessed at.", unreadable=True),
    _fault("truncated", "Replies cut off at the token cap.", only="truncated"),
    _fault("refused", "Replies that the model or its provider refused.", only="refused"),
    _fault("failed", "Trials for which the provider never gave a reply.", only="no_reply"),
    Metric(
        "unusable_rate",
        "Unusable replies",
        "The share of trials with a reply that is unreadable, truncated or refused.",
        higher_is_better=False,
        needs=Needs(lambda trials: trials.unusable, "No trial has a reply."),
        phrase="the share of trials with an unusable reply",
        trial_filter={"only": "unusable"},
        tables=(),
        compared=True,
        watched="mean",
    ),
    Metric(
        "unrated_rate",
        "No signal",
        "The share of answers that come without the headline signal, such as an empty confidence.",
        higher_is_better=False,
        needs=Needs(lambda trials: trials.unrated, "No answer has a signal."),
        phrase="the share of answers without their signal",
        tables=(),
        compared=True,
        watched="mean",
    ),
    Metric(
        "failed_rate",
        "No reply",
        "The share of trials for which the provider never gave a reply.",
        higher_is_better=False,
        needs=Needs(lambda trials: trials.failed, "No trials."),
        phrase="the share of trials that failed with no reply",
        trial_filter={"only": "no_reply"},
        tables=(),
        compared=True,
        watched="mean",
    ),
)
