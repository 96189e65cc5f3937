"""Loads a scored job's rows of metrics, and links each number to the trials behind it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from api.pages.addresses import url
from api.pages.document import Cell, Tag
from api.pages.results.labels import KINDS, cell, domain_name
from api.pages.results.trial_links import TrialLinks
from core.schemas.jobs import ACTIVE_STATUSES, Job
from core.schemas.metrics import MetricRow, ModelRow
from core.schemas.results import Provenance, Scope
from items.suites.base import Suite
from items.suites.registry import suite_of
from scoring.metrics.registry import find
from services.jobs.results import JobResults, StoredResults
from services.service import Service

Row = TypeVar("Row", bound=BaseModel)

# Of one table of metrics. An export has them all.
MAX_ROWS = 3000


@dataclass(frozen=True)
class ScoredJob:
    results: JobResults
    linked: bool  # False in a report, which is read where there is no service
    rank_by: str | None = None  # the reader's choice, in place of the metric that leads
    charts_only: bool = False  # so a section that has none and is slow to make is left out

    @classmethod
    def load(cls, service: Service, job: Job, *, linked: bool = True, revision: int | None = None) -> Self:
        return cls(StoredResults(service.engine, job, revision), linked)

    @property
    def job(self) -> Job:
        return self.results.job

    @property
    def provenance(self) -> Provenance:
        return self.results.provenance

    def rows(self, scope: Scope, shape: type[Row], label: str | None = None) -> list[Row]:
        return [shape.model_validate(each) for each in self.results.rows(scope, label, MAX_ROWS)]

    def cohort(self, shape: type[Row]) -> Row:
        return shape.model_validate(self.results.cohort())

    def trials_url(self, label: str, metric: str = "", **filters: object) -> str | None:
        """None where the trials are no longer those that the figures were made from."""
        if not self.linked or self.stale:
            return None
        if not metric:
            return self._links[label].to_trials(**filters)
        if find(metric).part == "prospective":
            filters = self.prospective_filter(label) | filters
        return self._links[label].to_metric(metric, **filters)

    def prospective_filter(self, label: str) -> dict[str, object]:
        """The domain in which an entrant chose its paths, if it is just one."""
        if label not in self._prospective:
            rows = self.results.rows("domains", label, MAX_ROWS)
            self._prospective[label] = [each["domain"] for each in rows if each.get("prospective")]
        found = self._prospective[label]
        return {"domain": found[0]} if len(found) == 1 else {}

    @cached_property
    def _prospective(self) -> dict[str, list[str]]:
        return {}

    @cached_property
    def _links(self) -> dict[str, TrialLinks]:
        return {
            row["label"]: TrialLinks(self.job, row["label"], row.get("headline"), row["trials"])
            for row in self.results.rows("models", None, MAX_ROWS)
        }

    @property
    def stale(self) -> bool:
        """The job is read a moment before the revision, so either may show that they do not agree."""
        job, source = self.job, self.provenance
        moving = job.status in ACTIVE_STATUSES or job.scoring
        return source.stale or moving or job.revision != source.revision

    @property
    def caveats(self) -> list[tuple[str, str]]:
        """What a reader must know before any figure, each as a name and a sentence."""
        job, source, found = self.job, self.provenance, []
        if source.partial:
            found.append(("Partial", "These figures cover only the trials that the job had finished."))
        if self.stale:
            since = (
                f"The newest is revision {job.revision}."
                if job.revision > source.revision
                else "The job has gone on since, and has not been scored again yet."
            )
            found.append(
                ("Stale", f"These figures and counts are those of revision {source.revision}. {since}")
            )
        return found

    def errors(self, row: MetricRow, **filters: object) -> Cell:
        """The count of a row's errors, which opens just those."""
        errors = row.pooled_wrong if isinstance(row, ModelRow) else row.wrong
        return Cell(errors, href=self.trials_url(row.label, "wrong_share", **filters))

    def model_url(self, label: str) -> str | None:
        return url("jobs", self.job.id, "model", label=label) if self.linked else None

    def cells(self, row: Any, names: Iterable[str], label: str, **filters: object) -> list[Cell]:
        return [cell(row, name, self.trials_url(label, name, **filters)) for name in names]

    def tags(self, label: str) -> list[Tag]:
        """Its kind, where the page's own heading does not say it of everyone."""
        kinds = {each.label: each.kind for each in self.job.entrants}
        return [KINDS[kinds[label]]] if len(set(kinds.values())) > 1 and kinds[label] in KINDS else []

    def name_cell(self, label: str) -> Cell:
        return Cell(label, href=self.model_url(label), tags=self.tags(label))

    @property
    def suite(self) -> Suite:
        return suite_of(self.job.form)

    def domain_name(self, domain: str) -> str:
        return domain_name(self.job, domain)

    @cached_property
    def left_out(self) -> str:
        """The job's domains that are in no entrant's overall figures, as a list in words."""
        if not (unpooled := self.job.form.unpooled_domains):
            return ""
        return " and ".join(each for each in self.results.domains() if each in unpooled)

    @property
    def prospective_part(self) -> str:
        """Where an entrant chooses whether to answer, in words."""
        return self.left_out or "the prospective trials"

    @property
    def footnote(self) -> str:
        """For a chart that is saved, and so parted from its page."""
        job = self.job
        marks = [
            "Simulated respondents. " * job.simulated,
            "Human results. " * any(each.kind == "human" for each in job.entrants),
            *(f"{name} results. " for name, _ in self.caveats),
        ]
        return f"{''.join(marks)}95% intervals. metacog {job.id}, {job.suite}, form {job.form.hash[:12]}."
