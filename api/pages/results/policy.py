"""The section on when a model may answer, with a form that chooses the risk, the signal and the domain."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from api.pages.addresses import url
from api.pages.document import Cell, Column, Control, Form, Section, Table, heading
from api.pages.results.scored_job import ScoredJob
from core.errors import InvalidInputError
from core.formatting import count, read_number
from core.schemas.policy import DEFAULT_RISK, Policy, PolicyRow
from scoring.policy.wording import exact_percent
from services.decisions.policy import policy_of

# It reads every trial, which the rest of a results page does not.
_MOST_TRIALS_UNASKED = 100_000
_MANY = "Accept an answer only when the model's rule is met, and its errors stay within the risk."
_EMPTY = Section("policy", "When may it answer?", layout="table")


@dataclass(frozen=True, slots=True)
class PolicyChoice:
    """As typed in the form."""

    label: str | None = None
    risk: str = exact_percent(DEFAULT_RISK)
    signal: str = ""
    domain: str = ""


def default_policy(scored: ScoredJob, label: str | None) -> Section | None:
    job, choice = scored.job, PolicyChoice(label)
    if scored.charts_only or scored.stale:  # it reads the trials, which are as they are now
        return None
    if (
        sum(each.progress.total for each in job.entrants if label in (None, each.label))
        > _MOST_TRIALS_UNASKED
    ):
        lede = (
            f"For over {_MOST_TRIALS_UNASKED:,} trials it is worked out on request, as by `metacog policy`."
        )
        return replace(_EMPTY, lede=lede, form=_form(scored, choice, ()))
    policy = policy_of(scored.results.runs(label))
    return _section(scored, choice, policy) if policy.signals else None


def chosen_policy(scored: ScoredJob, choice: PolicyChoice) -> Section:
    """A choice that is refused is answered in the section, so that it can be put right there."""
    try:
        policy = policy_of(
            scored.results.runs(choice.label),
            risk=_risk(choice.risk),
            signal=choice.signal or None,
            domain=choice.domain or None,
        )
    except InvalidInputError as error:
        return replace(_EMPTY, form=_form(scored, choice, (), str(error)))
    return _section(scored, choice, policy)


def _risk(typed: str) -> float:
    if (risk := read_number(typed)) is None:
        raise InvalidInputError("Give the risk as a share, such as 5% or 0.05.")
    return risk


def _section(scored: ScoredJob, choice: PolicyChoice, policy: Policy) -> Section:
    rows = sorted(policy.items, key=lambda row: (-(row.coverage.value or 0), row.lowest_risk or 1))
    promise = (
        f"With {exact_percent(policy.confidence)} confidence, at most {exact_percent(policy.risk)} of the "
        "answers that a rule accepts are wrong."
    )
    columns = [
        heading("Model"),
        Column("Answer when", promise, numeric=False),
        Column("Covers", "The share of all questions that it then answers, each counted once."),
    ]
    return replace(
        _EMPTY,
        lede=rows[0].reading if len(rows) == 1 else _MANY,
        table=Table(
            columns, [[scored.name_cell(row.label), *_cells(row, policy.risk)] for row in rows], stacked=True
        ),
        form=_form(scored, choice, policy.signals),
        notes=[policy.assumptions, *policy.warnings, *_warnings(rows)],
    )


def _cells(row: PolicyRow, risk: float) -> list[Cell]:
    if row.rule:
        seen = f"Here it accepts {row.accepted:,}, with {row.wrong:,} wrong."
        return [Cell(row.rule, below=seen), Cell(row.coverage, "percent")]
    if row.lowest_risk is None:
        return [Cell("No threshold", below=row.reading), Cell()]
    outlook = f"about {count(row.more_items, 'more item')}" if row.more_items else "no number of items"
    lowest = f"The lowest risk that has one is {exact_percent(row.lowest_risk)}."
    below = f"{lowest} At the error rates seen, {outlook} would give one at {exact_percent(risk)}."
    return [Cell("No threshold", below=below), Cell()]


def _warnings(rows: Sequence[PolicyRow]) -> list[str]:
    """One that every row has is said once."""
    common = [each for each in rows[0].warnings if all(each in row.warnings for row in rows)]
    own = [(row.label, " ".join(each for each in row.warnings if each not in common)) for row in rows]
    return [*common, *(f"{label}: {text}" for label, text in own if text)]


def _form(scored: ScoredJob, choice: PolicyChoice, signals: Sequence[str], refusal: str = "") -> Form | None:
    if not scored.linked:
        return None
    domains = scored.results.domains()
    offered = dict.fromkeys(filter(None, [*signals, choice.signal]))
    return Form(
        url("jobs", scored.job.id, "policy"),
        [
            Control("risk", "Risk", choice.risk),
            Control("signal", "Signal", choice.signal, [("", "The best"), *((x, x) for x in offered)]),
            Control(
                "domain",
                "Domain",
                choice.domain,
                [("", "All"), *((x, scored.domain_name(x)) for x in domains)],
            ),
        ],
        hidden={} if choice.label is None else {"label": choice.label},
        refusal=refusal,
    )
