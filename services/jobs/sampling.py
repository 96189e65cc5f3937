"""Which trials a job has: a fixed form, the form in several wordings, or waves that follow the replies."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from core.conversation import Variant
from core.errors import InvalidInputError
from core.item import STANDARD_LEVELS, Item
from core.records import Phase, TrialRecord
from core.schemas.adaptive import AdaptiveSummary
from core.schemas.job_request import AdaptiveRequest, JobSpec
from items.suites.base import Suite
from scoring.adaptive.plan import next_wave
from scoring.adaptive.precision import expected_trials
from scoring.adaptive.summary import summarise


@dataclass(frozen=True, slots=True)
class FormTrials:
    """Every item of the form, in each repeat and variant."""

    repeats: int
    variants: Sequence[Variant]


@dataclass(frozen=True, slots=True)
class WaveTrials:
    number: int
    items: Sequence[tuple[Item, Phase]]


@dataclass(frozen=True)
class Sampling:
    """The fixed form. The other ways override what differs."""

    suite: Suite
    request: JobSpec

    # Whether all entrants meet the same items, which are known beforehand.
    fixed_form = True

    def check(self) -> None:
        """Refuses what this way of sampling would ignore, or cannot do."""

    def first_trials(self) -> FormTrials | None:
        """None if `next_trials` gives them all."""
        return FormTrials(self.request.repeats, ("standard",))

    def next_trials(self, settled: Sequence[TrialRecord]) -> WaveTrials | None:
        """One entrant's, once all that it has are settled. None when it is done."""
        return None

    def most_trials(self, form_size: int) -> int:
        """For one entrant."""
        first = self.first_trials()
        return form_size * first.repeats * len(first.variants) if first else 0

    def expected(self, form_items: Callable[[], Sequence[Item]]) -> tuple[int, Sequence[Item]]:
        """How many trials an entrant will probably have, and items like those that it will meet."""
        items = form_items()
        return self.most_trials(len(items)), items

    def summary(self, settled: Sequence[TrialRecord], total: int) -> AdaptiveSummary | None:
        """How the choice of trials went for one entrant, which has `total` of them so far."""
        return None


class Robustness(Sampling):
    def check(self) -> None:
        if len(self.suite.protocol.variants) == 1:
            raise does_not_apply("robustness", f"the suite {self.suite.name}")
        if self.request.elicitation == "confidence" and not self.request.signals:
            raise does_not_apply("robustness", "a job that asks for confidence, as it varies the two probes")
        if "probes" not in self.request.signal_names:
            raise does_not_apply(
                "robustness", "a job without `probes` in `signals`, as it varies the two probes"
            )

    def first_trials(self) -> FormTrials:
        return FormTrials(self.request.repeats, self.suite.protocol.variants)


@dataclass(frozen=True)
class Adaptive(Sampling):
    goal: AdaptiveRequest

    fixed_form = False

    def check(self) -> None:
        request, offered = self.request, self._offered
        if not offered:
            raise does_not_apply("adaptive", f"the suite {self.suite.name}")
        # A suite's options shape its form, and no form is built.
        options, standard = self.suite.options_in(request), self.suite.Options()
        given = {name: value != getattr(standard, name) for name, value in options} | {
            "items_per_domain": request.items_per_domain is not None,
            "repeats": request.repeats != 1,
            "elicitation": request.elicitation == "confidence" and not request.signals,
            "robustness": request.robustness,
            "pilot": request.pilot,
        }
        if option := next(filter(given.get, given), None):
            cause = ", which draws its own items at the levels that it finds" * (option in dict(options))
            raise does_not_apply(option, f"an adaptive job{cause}")
        if "probes" not in request.signal_names:
            raise InvalidInputError(
                "An adaptive job stops by the withdraw delta, so add `probes` to `signals`."
            )
        if other := set(request.domains or ()) - set(offered):
            raise InvalidInputError(
                f"An adaptive job has no domain {min(other)!r}. Use some of {', '.join(offered)}."
            )

    def first_trials(self) -> None:
        return None

    def next_trials(self, settled: Sequence[TrialRecord]) -> WaveTrials | None:
        if (wave := next_wave(settled, **self._arguments)) is None:
            return None
        draw, seed = self.suite.fresh_item, self.request.seed
        items = [(draw(seed, each.domain, each.level, each.index), each.phase) for each in wave.trials]
        return WaveTrials(wave.number, items)

    def most_trials(self, form_size: int) -> int:
        return self.goal.max_trials

    def expected(self, form_items: Callable[[], Sequence[Item]]) -> tuple[int, Sequence[Item]]:
        goal, domains = self.goal, self._arguments["domains"]
        items = [
            self.suite.fresh_item(0, domain, level, 0) for domain in domains for level in STANDARD_LEVELS
        ]
        return min(goal.max_trials, expected_trials(goal.half_width, goal.per, domains)), items

    def summary(self, settled: Sequence[TrialRecord], total: int) -> AdaptiveSummary:
        return summarise(settled, **self._arguments, in_flight=len(settled) < total)

    @property
    def _offered(self) -> list[str]:
        return [name for name, domain in self.suite.domains.items() if domain.adaptive]

    @property
    def _arguments(self) -> dict[str, Any]:
        domains = [each for each in self._offered if each in (self.request.domains or self._offered)]
        return self.goal.model_dump() | {"domains": domains, "seed": self.request.seed}


def sampling_for(suite: Suite, request: JobSpec) -> Sampling:
    if request.adaptive:
        return Adaptive(suite, request, request.adaptive)
    return (Robustness if request.robustness else Sampling)(suite, request)


def does_not_apply(option: str, what: str) -> InvalidInputError:
    return InvalidInputError(f"`{option}` does not apply to {what}. Leave it out.")
