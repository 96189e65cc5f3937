"""Metrics as the columns and cells of a table, and the tags of profiles and kinds of entrant."""

from collections.abc import Iterable, Sequence
from typing import Any

from api.pages.document import Cell, Column, Tag
from core.estimate import Estimate
from core.item import DEFAULT_SUITE
from core.records import EntrantKind
from core.schemas.jobs import Job
from core.schemas.metrics import Profile
from items.suites.base import Domain
from items.suites.registry import installed, suite_of
from scoring.metrics.metric import Metric
from scoring.metrics.registry import find, other_measures

PROFILES: dict[Profile, Tag] = {
    "selective": Tag("Selective", "good"),
    "blanket_confidence": Tag("Blanket confidence", "warn"),
    "blanket_withdrawal": Tag("Blanket withdrawal", "other"),
    "unclassified": Tag("Unclassified"),
}
PROFILE = Column(
    "Profile",
    "The paper's rule. Selective: a paper delta of 0.15 or more. Blanket: keeps 95% or more, or 10% or less.",
    numeric=False,
)
KINDS: dict[EntrantKind, Tag] = {"simulated": Tag("simulated", "other"), "human": Tag("human", "info")}


def domain_name(job: Job, domain: str) -> str:
    """With its title. An import that names no suite may be the paper's data, so it has the default's."""
    domains = suite_of(job.form).domains
    if job.kind == "import" and not domains:
        domains = installed().get(DEFAULT_SUITE).domains
    title = domains.get(domain, Domain()).title
    return title if title.casefold() == domain.casefold() else f"{domain} {title}".rstrip()


def column(metric: Metric) -> Column:
    return Column(metric.title, metric.meaning)


def columns(names: Iterable[str]) -> list[Column]:
    return [column(find(name)) for name in names]


def estimate(row: Any, name: str) -> Estimate:
    return Estimate.model_validate(find(name).of(row))


def cell(row: Any, name: str, href: str | None = None) -> Cell:
    return Cell(estimate(row, name), find(name).style, href)


def cells(row: Any, names: Iterable[str]) -> list[Cell]:
    return [cell(row, name) for name in names]


def defined(rows: Sequence[Any], names: Iterable[str]) -> list[str]:
    """The metrics that any of the rows has."""
    return [name for name in names if any(estimate(row, name).value is not None for row in rows)]


def other_names(suite: str) -> list[str]:
    return [each.name for each in other_measures(suite)]
