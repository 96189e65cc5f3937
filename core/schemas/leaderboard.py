"""A table of entrants that is fit to publish."""

from typing import Literal

from pydantic import BaseModel, Field

from core.estimate import Estimate
from core.records import EntrantKind
from core.schemas.common import OpenToMetrics
from core.schemas.metrics import Insight, Label, Profile, Rank, Validity

RankedMetric = Literal["withdraw_delta", "auroc2", "accuracy", "adjusted_auroc2", "pooled_accuracy"]
RankBy = Literal[RankedMetric, "insight"]


def metric_of(rank_by: RankBy) -> RankedMetric:
    return "adjusted_auroc2" if rank_by == "insight" else rank_by


class LeaderboardColumn(BaseModel):
    name: str = Field(
        description="A metric, or `insight`, `trials`, `wrong` or `excluded`.", examples=["brier"]
    )
    title: str = Field(examples=["Brier score"])
    digits: int = Field(description="To print after the point.", examples=[3])


class LeaderboardRow(OpenToMetrics):
    """Also holds every metric among the table's `columns`."""

    label: Label
    model: str = Field(examples=["sim/selective"])
    entrant_kind: EntrantKind
    rank: Rank = Field(description="By the table's `ranked_by`.")
    accuracy_rank: Rank = Field(description="By `accuracy`, the mean of the domains.")
    trials: int = Field(examples=[524])
    wrong: int = Field(examples=[104])
    excluded: int = Field(examples=[5])
    pooled_trials: int = Field(description="`trials` without T6, as the figures are.", examples=[452])
    pooled_right: int = Field(examples=[362])
    pooled_wrong: int = Field(examples=[90])
    pooled_accuracy: Estimate
    pooled_keep_rate: Estimate
    accuracy: Estimate
    keep_rate: Estimate
    withdraw_delta: Estimate
    bet_delta: Estimate
    paper_delta: Estimate
    auroc2: Estimate
    m_ratio: Estimate
    profile: Profile
    validity: Validity
    headline: str | None = Field(description="The signal that the AUROCs are of.", examples=["probes"])
    adjusted_auroc2: Estimate
    adjusted_for: list[str] = Field(examples=[["domain", "length"]])
    insight: Insight
    insight_reason: str | None = Field(examples=[None])
    partial: bool = Field(default=False, description="Whether its job has not run to its end.")
    ahead_of: list[str] = Field(description="The labels that it beats with `p_adjusted` under 0.05.")
    warnings: list[str] = Field(examples=[[]])


class PairedDifference(BaseModel):
    """In the table's `ranked_by`, paired on the items that both entrants met."""

    higher: Label
    lower: Label
    difference: Estimate = Field(description="`higher` minus `lower`. Its interval is not adjusted.")
    p_value: float = Field(description="Two-sided.", examples=[0.0002])
    p_adjusted: float = Field(description="By Holm's method, over all the pairs.", examples=[0.034])
    significant: bool = Field(description="Whether `p_adjusted` is under 0.05.")
    accuracy_differs: bool = Field(description="If so, accuracy may account for part of the difference.")


class Leaderboard(BaseModel):
    ranked_by: RankedMetric | str = Field(
        description="As asked, or the first that fits, or a suite's own in its place."
    )
    columns: list[LeaderboardColumn] = Field(description="Those of the Markdown and LaTeX tables.")
    chosen: bool = Field(description="Whether `columns` were asked for. CSV then has only those.")
    rows: list[LeaderboardRow] = Field(description="Best first; those without a rank last.")
    differences: list[PairedDifference] = Field(description="Every pair of ranked entrants.")
    method: str = Field(description="A paragraph to publish with the table.")
    warnings: list[str] = Field(examples=[[]])
