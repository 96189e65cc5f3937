"""Metric rows as the routes return them, with what a job's options add."""

from pydantic import BaseModel, Field

from metacog.schemas.adaptive import AdaptiveSummary
from metacog.schemas.curves import CurvesCohort
from metacog.schemas.metrics import Cohort, Label, ModelRow
from metacog.schemas.results import Provenance
from metacog.schemas.robustness import Retest, RobustnessReport


class JobModelRow(ModelRow):
    adaptive: AdaptiveSummary | None = Field(default=None, description="Null unless the job is adaptive.")
    robustness: RobustnessReport | None = Field(default=None, description="Null unless it was asked for.")
    retest: Retest | None = Field(default=None, description="Null without repeats.")


class JobCohort(Cohort, Provenance):
    pass


class JobCurvesCohort(CurvesCohort, Provenance):
    pass


class AdaptiveProgress(BaseModel):
    label: Label
    adaptive: AdaptiveSummary
