"""Which trials a number opens: those that a share counts, and those that any other figure is made from."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from api.pages.addresses import url
from core.schemas.jobs import Job
from core.signal_plan import PROBES, STATED
from items.suites.registry import suite_of
from scoring.metrics.metric import BET, CONFIDENCE, CORRECT, KEEP, RATING, Metric
from scoring.metrics.registry import find

Filters = Mapping[str, object]

_FITTED = ("d_prime", "meta_d", "m_ratio")
_OF_ALL_DOMAINS = ("format_health", "prospective")


@dataclass(frozen=True)
class TrialLinks:
    """Addresses of one entrant's trials."""

    job: Job
    label: str
    headline: str | None = None  # its own, which in an import may not be the job's
    scored: int | None = None  # how many of its trials its metrics rest on, if known

    def to_trials(self, **filters: object) -> str:
        """Without those that no figure counts, unless `filters` say which wording or phase is wanted."""
        progress, request = self.job.entrants[self.job.labels.index(self.label)].progress, self.job.request
        settled = progress.done + progress.failed
        # An export that is read back has other wordings or search trials, though its request does not say so.
        mixed = request.robustness or request.adaptive or self.scored not in (None, settled)
        if mixed and not filters.keys() & {"variant", "phase"}:
            filters["scored"] = True
        if settled < progress.total and not filters.keys() & {"only", "correct", "signal", "status"}:
            filters["only"] = "settled"
        return url("jobs", self.job.id, "trials", label=self.label, **filters)

    def to_metric(self, name: str, **where: object) -> str:
        """`where` narrows it to one of the entrant's rows, such as a domain's."""
        metric = find(name, self.job.form.suite)
        filters = self._of_the_suite.get(name)
        if filters is None:
            filters = _filters(metric, self.headline or self.job.signals[0])
        if metric.part not in _OF_ALL_DOMAINS and "domain" not in where and self.job.form.unpooled_domains:
            where["pooled"] = True
        return self.to_trials(**{**filters, **where})

    @cached_property
    def _of_the_suite(self) -> Mapping[str, Filters]:
        # Not by `pages_of`, whose module imports the pages that use this one.
        found: Mapping[str, Filters] = pkgutil.resolve_name(suite_of(self.job.form).pages).trial_filters
        return found


def _filters(metric: Metric, headline: str) -> Filters:
    if found := metric.trial_filter:
        # An import may have a probe with no marked answer before it, which scoring leaves out.
        unmarked = found.keys() & {"keep", "bet"} and "correct" not in found
        return {**found, "only": "answers"} if unmarked else found
    if metric.name == "unrated_rate":
        return {"lacks": headline, "only": "usable"}
    if metric.needs is RATING:
        return {"signal": headline, "only": "two_options" if metric.name in _FITTED else None}
    if metric.needs is CONFIDENCE or metric.part == "graded":
        return {"signal": STATED if headline == PROBES else headline}
    if metric.needs is KEEP or metric.part == "stakes":
        return {"only": "with_keep"}
    if metric.needs is BET:
        return {"only": "with_bet"}
    return {"only": "marked"} if metric.needs is CORRECT else {}
