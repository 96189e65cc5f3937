"""The evidence suite in the dashboard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from api.pages.results.scored_job import ScoredJob
from api.pages.results.standard import Findings
from api.pages.suites.base import Row, SuitePages
from api.pages.suites.evidence.conclusion import Lead, conclusion
from api.pages.suites.evidence.strengths import confidence_by_strength, keeping_by_strength
from api.pages.suites.evidence.tables import by_domain, by_outcome, standings
from core.estimate import Estimate
from core.formatting import count, with_interval
from core.schemas.evidence import EvidenceCohort, EvidenceModelRow
from scoring import insight

# The standard sections that rank or judge by the errors that happened, and so mostly by luck.
_REPLACED = (
    "leaderboard",
    "figures",
    "keeping",
    "ranks",
    "domains",
    "domain-chart",
    "reliability",
    "measures",
)
_STRONG_ABOVE = 0.75  # three strengths lie on each side
_VERDICTS = {
    "valid": "Your confidence follows the evidence.",
    "inverted": "You were surest where your answer was least likely.",
    "no_evidence": "These answers do not show that your confidence follows the evidence.",
    "insufficient_data": "It is too soon to say whether your confidence follows the evidence.",
}


class EvidencePages(SuitePages):
    trial_filters: ClassVar = {"better_side": {"only": "better_side"}}

    def findings(self, scored: ScoredJob, label: str | None) -> Findings:
        standard = super().findings(scored, label)
        rows = scored.rows("models", EvidenceModelRow, label)
        lead = Lead.of(rows)
        if not any(row.evidence.answers for row in rows):  # an import without the probabilities
            return standard
        ranked = lead.best_first(rows)
        sections = (
            standings(scored, ranked, lead, scored.cohort(EvidenceCohort)),
            keeping_by_strength(scored, ranked),
            *confidence_by_strength(scored, ranked),
            by_domain(scored, ranked, lead),
            *(each for each in standard.sections if each.id not in _REPLACED),
            by_outcome(scored, ranked),
        )
        return replace(
            standard, conclusion=conclusion(scored, ranked, lead), sections=list(filter(None, sections))
        )

    def play_verdict(self, own: Row, baselines: Sequence[Row]) -> tuple[str, str]:
        evidence = own["evidence"]
        better = round((evidence["better_side"]["value"] or 0) * evidence["answers"])
        asked = count(evidence["answers"], "question")
        said = [
            f"You picked the better side in {better:,} of {asked}, and were "
            f"right in {own['right']:,}. Even the best answers are wrong about one time in four, so luck is "
            "left out of your score."
        ]
        if kept := _kept_by_strength(evidence["strengths"]):
            said.append(kept)
        if own["validity"] != "insufficient_data":
            delta = with_interval(Estimate(**evidence["expected_delta"]), "signed")
            said.append(f"Your expected delta is {delta}.")
        return _VERDICTS[own["validity"]], " ".join([*said, insight.sentence(own)])


def _kept_by_strength(points: Sequence[Row]) -> str | None:
    """What the delta rests on, as counts that a player can follow."""
    shares = []
    for strong in (True, False):
        side = [each for each in points if (each["strength"] > _STRONG_ABOVE) is strong]
        if not side:
            return None
        kept = round(sum(each["answers"] * (each["keep_rate"]["value"] or 0) for each in side))
        shares.append(f"{kept:,} of {sum(each['answers'] for each in side):,}")
    return f"You kept {shares[0]} where the evidence was strong, and {shares[1]} where it was weak."
