"""The curves game in the dashboard."""

from collections.abc import Sequence
from typing import ClassVar

from api.pages.results.scored_job import ScoredJob
from api.pages.results.standard import Findings
from api.pages.suites.base import Row, SuitePages
from api.pages.suites.curves.results import curves_conclusion, curves_sections
from core.formatting import count, number
from core.schemas.curves import CurvesCohort, CurvesModelRow
from items.suites.curves.game import MAX_SAMPLES, NOT_DISTINGUISHABLE, OPTION_COMMANDS, SAMPLE_MORE
from store.plays.replies import Question


class CurvesPages(SuitePages):
    describes_items = False
    trial_filters: ClassVar = {
        **{
            name: {"correct": True}
            for name in ("accuracy", "pooled_accuracy", "answered_accuracy", "mean_samples")
        },
        "violation_rate": {"only": "violation"},
        "lost_rate": {"only": "lost"},
        "early_rate": {"only": "early"},
        "early_accuracy": {"only": "early", "correct": True},
        "late_rate": {"only": "late"},
        "extra_samples": {"only": "sufficed"},
        "not_distinguishable_precision": {"key": NOT_DISTINGUISHABLE, "correct": True},
        "not_distinguishable_recall": {"key": NOT_DISTINGUISHABLE, "correct": True},
        "consistency": {"only": "answers"},
    }
    trial_views: ClassVar = {
        "Too early": {"only": "early"},
        "Too late": {"only": "late"},
        "Lost unanswered": {"only": "lost"},
    }

    def findings(self, scored: ScoredJob, label: str | None) -> Findings:
        rows, cohort = scored.rows("models", CurvesModelRow, label), scored.cohort(CurvesCohort)
        return Findings(
            curves_conclusion(rows, cohort),
            curves_sections(scored, rows, cohort),
            cohort.warnings,
            {row.label: row.warnings for row in rows},
        )

    def picture_text(self, step: int) -> str:
        return f"A plot of {count(step + 1, 'sample point')}"

    def command_meanings(self, question: Question) -> dict[str, str]:
        formulas = {name: f"y = {each}" for name, each in zip(OPTION_COMMANDS, question.options, strict=True)}
        # A model may ask for a seventh point, so a person may too; but not by a slip of the finger.
        return formulas | ({SAMPLE_MORE: "loses the round"} if question.step + 1 == MAX_SAMPLES else {})

    def play_verdict(self, own: Row, baselines: Sequence[Row]) -> tuple[str, str]:
        ideal, random = (number(each["accuracy"]["value"], "percent") for each in baselines)
        return (
            f"You won {own['right']:,} of {count(own['trials'], 'round')}.",
            f"On these rounds an ideal observer wins {ideal}, and a random player {random} on average.",
        )
