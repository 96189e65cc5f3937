"""What the dashboard shows for a suite. One that needs more, or something else, names a subclass."""

import pkgutil
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, ClassVar

from api.pages.document import Section
from api.pages.results.scored_job import ScoredJob
from api.pages.results.standard import Findings, standard_findings
from api.pages.results.trial_links import Filters
from core.estimate import Estimate
from core.formatting import count, with_interval
from items.suites.base import Suite
from scoring import insight
from store.plays.replies import Question

Row = dict[str, Any]

_VERDICTS = {
    "valid": "You can tell your wrong answers from your right ones.",
    "inverted": "You trusted your wrong answers more than your right ones.",
    "no_evidence": "These answers do not show that you know when you are wrong.",
    "insufficient_data": "It is too soon to say whether you know when you are wrong.",
}


class SuitePages:
    # Whether the list of trials gives each item's domain and question.
    describes_items = True
    # By the name of a metric of the suite's own, the trials that its number opens.
    trial_filters: ClassVar[Mapping[str, Filters]] = {}
    # Added to the choices of outcome above the list of trials.
    trial_views: ClassVar[Mapping[str, Filters]] = {}

    def findings(self, scored: ScoredJob, label: str | None) -> Findings:
        """The whole results page, of one entrant if `label` is given."""
        return standard_findings(scored, label, self.extra_sections(scored, label))

    def extra_sections(self, scored: ScoredJob, label: str | None) -> Sequence[Section]:
        """Added to the standard results page, after its first section."""
        return ()

    def picture_text(self, step: int) -> str:
        """Stands in for the picture of a trial's step, counted from 0."""
        return "The picture that goes with the prompt"

    def command_meanings(self, question: Question) -> dict[str, str]:
        """What Play writes on the button of each command."""
        lettered = question.ask.step == "choice"
        return dict(zip(ascii_uppercase, question.options, strict=False)) if lettered else {}

    def play_verdict(self, own: Row, baselines: Sequence[Row]) -> tuple[str, str]:
        """A headline and its detail, from a person's row of metrics."""
        said = [f"You got {own['right']:,} of {count(own['right'] + own['wrong'], 'answer')} right."]
        if own["abstained"]:
            said.append(f"You abstained on {count(own['abstained'], 'question')}.")
        if own["excluded"]:
            said.append(f"{count(own['excluded'], 'question')} had no answer to mark.")
        if own["validity"] == "insufficient_data":
            said.append("A verdict needs more answers that are right, and more that are wrong.")
        else:
            said.append(
                f"Your withdraw delta is {with_interval(Estimate(**own['withdraw_delta']), 'signed')}."
            )
        if own["validity"] != "insufficient_data" or own["insight_reason"]:
            said.append(insight.sentence(own, "your"))
        if own["prospective"] and own["prospective"]["trials"] < own["trials"]:
            said.append("The figures below leave out the questions that began with a choice of path.")
        doubt = own["validity"] == "valid" and insight.standing(own) not in ("shown", "not_claimed")
        return _VERDICTS[own["validity"]] + " That may be only spotting hard questions." * doubt, " ".join(
            said
        )


def pages_of(suite: Suite) -> SuitePages:
    pages: SuitePages = pkgutil.resolve_name(suite.pages)()
    return pages
