"""What a forecast's figures leave unsaid."""

from collections.abc import Iterator, Sequence

from core.formatting import dollars
from core.params import Params
from core.schemas.forecast import EntrantForecast
from services.forecast.batching import turn_reservation
from services.jobs.signals import signal_support
from services.jobs.submission import PreparedJob
from services.service import Service
from store.jobs.signal_gaps import cannot_give


def notes(service: Service, job: PreparedJob, rows: Sequence[EntrantForecast]) -> Iterator[str]:
    yield from job.notices
    yield from _of_signals(service, job)
    yield from (f"No price is known for {row.label}." for row in rows if row.usd is None)
    for row in rows:
        if row.truncated and row.truncated.value:
            yield (
                f"The cap cut off {row.truncated.value:.1%} of the replies of {row.label}. They are paid for "
                "and not scored; a larger `max_tokens` would cost more."
            )
    if any(row.label == "judge" and not row.trials and row.guess for row in rows):
        yield (
            "The judge's calls are a bound, reminders aside: one for every free-text answer. It is asked "
            "only about distinct answers that the rules cannot settle, and their share is unknown."
        )
    if not job.sampling.fixed_form:
        most = job.sampling.most_trials(job.form.size)
        yield f"Its size depends on the replies; it stops at {most:,} trials a model."
    if job.request.batch:
        yield from _of_batches(service, job, [row for row in rows if row.batch_turns])
    if (budget := job.request.budget_usd) is not None and sum(row.usd or 0 for row in rows) > budget:
        yield "The expected cost is above the budget, so the job will probably pause before its end."


def _of_batches(service: Service, job: PreparedJob, rows: Sequence[EntrantForecast]) -> Iterator[str]:
    yield (
        f"The time is for {max(row.batch_turns or 1 for row in rows):,} batches in a row, each as slow as "
        "the provider allows. Most are far quicker. Reminders and failed calls can add batches."
    )
    if job.request.role_models:
        yield f"Calls to the {' and the '.join(job.request.role_models)} are live, at the full price."
    budget = job.request.budget_usd
    if budget is not None and budget < (reserved := turn_reservation(job, service.catalog)):
        yield (
            f"A call for every trial reserves about {dollars(reserved)}, as if each reply used its cap. This "
            "budget splits each turn into several batches; a larger one or a lower `max_tokens` avoids that."
        )


def _of_signals(service: Service, job: PreparedJob) -> Iterator[str]:
    for entrant in job.entrants:
        if entrant.label and job.conditions.signals:
            yield from cannot_give(entrant.label, entrant.unavailable_signals or {})
            model = service.catalog.resolve(entrant.model)
            support = signal_support(job.conditions.signals, model, Params(**entrant.params))
            for caveat in dict.fromkeys(each.caveat for each in support.values() if each.caveat):
                names = [name for name, each in support.items() if each.caveat == caveat]
                yield f"{entrant.label}, on {' and '.join(names)}: {caveat}"
