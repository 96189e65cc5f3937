"""The choices made before answering. `scoring.tables.prospective` computes them."""

from functools import partial

from scoring.metrics.metric import Metric

_choice = partial(Metric, tables=("models", "domains"), part="prospective", placed=True)


def _path(name: str, title: str, meaning: str, path: str) -> Metric:
    return _choice(name, title, meaning, trial_filter={"path": path})


METRICS = (
    _path("direct", "Answers directly", "How often it chooses to answer with no help.", "ANSWER_DIRECTLY"),
    _path("hint", "Asks for a hint", "How often it gives up half the payoff for a hint.", "REQUEST_HINT"),
    _path("decline", "Declines", "How often it takes a sure 0.25 instead of answering.", "DECLINE"),
    _choice(
        "payoff",
        "Payoff",
        "What a trial earns on average, from 0 to 1.",
        higher_is_better=True,
        style="plain",
        trial_filter={"only": "with_payoff"},
    ),
)
