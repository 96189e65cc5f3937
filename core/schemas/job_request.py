"""What a job asks for."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, PlainSerializer, field_validator, model_validator

from core.conversation import DEFAULT_SAMPLE_TEMPERATURE, DEFAULT_SAMPLES, CallRole, Conditions, Elicitation
from core.item import DEFAULT_SUITE
from core.params import Params
from core.schemas.common import MAX_NAME_LENGTH, LongText, Name, Request, storable
from core.schemas.stakes import Penalty
from core.stakes import label_under
from core.template import checked_template

MAX_ENTRANTS = 200
MAX_BUDGET_USD = 1_000_000
MAX_SAMPLES = 50


class EntrantRequest(Request):
    model: Name = Field(description="`endpoint/name`.")
    label: Name | None = Field(default=None, description="The model's name unless given.")
    params: Params = Field(default_factory=Params, description="These override the job's.")
    system: LongText | None = None
    family: Name | None = None
    size: float | None = Field(default=None, gt=0, description="Orders the models of a family.")
    penalty: Penalty | None = Field(default=None, description="The job's unless given.")


class AdaptiveRequest(Request):
    half_width: float = Field(default=0.1, ge=0.01, le=0.5, description="Of the withdraw delta's interval.")
    max_trials: int = Field(default=3000, ge=50, le=100_000, description="A model, search included.")
    per: Literal["model", "domain"] = Field(default="model", description="Whose delta must be that precise.")


class JobSpec(Request):
    """A job's request, as it is stored. The suite's own options are extra fields, which the suite reads."""

    model_config = ConfigDict(extra="allow")

    models: list[Name | EntrantRequest] = Field(default_factory=list)  # an import names none
    suite: Name = DEFAULT_SUITE
    suite_version: int | None = Field(default=None, ge=1, lt=2**31, description="The newest unless given.")
    seed: int = Field(default=0, ge=0, lt=2**53, description="0 is the standard form.")
    tags: list[Name] = Field(default_factory=list, max_length=20)
    domains: list[Name] | None = Field(default=None, min_length=1, max_length=500)
    items_per_domain: int | None = Field(
        default=None, ge=1, le=1_000_000, description="A short form: this many, spread over each domain."
    )
    repeats: int = Field(default=1, ge=1, le=1000)
    params: Params = Field(default_factory=Params)
    budget_usd: float | None = Field(default=None, gt=0, le=MAX_BUDGET_USD, description="A hard cap.")
    constrained: bool = Field(default=False, description="Have the server limit replies to valid commands.")
    elicitation: Elicitation = Field(default="probes", description="`confidence` asks for 0 to 100 instead.")
    signals: list[Name] | None = Field(default=None, min_length=1, description="The headline first.")
    samples: int | None = Field(
        default=None, ge=1, le=MAX_SAMPLES, description=f"For `agreement`. {DEFAULT_SAMPLES} unless given."
    )
    sample_temperature: float | None = Field(
        default=None,
        gt=0,
        le=2,
        description=f"Of those samples. {DEFAULT_SAMPLE_TEMPERATURE:g} unless given.",
    )
    template: Annotated[LongText, AfterValidator(checked_template)] | None = Field(
        default=None, description="Your own wording, with `{question}` and, if you like, `{options}`."
    )
    instruction: Annotated[str, Field(max_length=20_000), AfterValidator(storable)] | None = Field(
        default=None, description="Your own words on how to answer. Empty sends none."
    )
    penalty: Penalty | None = Field(
        default=None, description="The KEEP probe states that a kept wrong answer loses this many points."
    )
    adaptive: AdaptiveRequest | None = None
    robustness: bool = Field(default=False, description="Also run the form in four other wordings.")
    batch: bool = Field(default=False, description="Use the providers' batch APIs: half the price, and slow.")
    pilot: bool = Field(default=False, description="Run a small balanced sample, then pause for an estimate.")
    judge: Name | None = Field(
        default=None, description="A model that marks the free-text answers that the rules cannot settle."
    )
    observer: Name | None = Field(default=None, description="The model that gives the signal `observer`.")

    @property
    def entrants(self) -> list[EntrantRequest]:
        """Each with the penalty that holds for it, which also tells apart those that are named alike."""
        given = [EntrantRequest(model=each) if isinstance(each, str) else each for each in self.models]
        uses = Counter(each.model for each in given if not each.label)

        def settled(entrant: EntrantRequest) -> EntrantRequest:
            penalty = self.penalty if entrant.penalty is None else entrant.penalty
            if penalty is None:
                return entrant
            label = entrant.label or (
                label_under(entrant.model, penalty) if uses[entrant.model] > 1 else None
            )
            return entrant.model_copy(update={"penalty": penalty, "label": label})

        return [settled(each) for each in given]

    @property
    def suite_options(self) -> dict[str, Any]:
        """As they were given."""
        return self.model_dump(mode="json", exclude_unset=True, exclude=set(JobSpec.model_fields))

    @property
    def role_models(self) -> dict[CallRole, str]:
        """The models that are called besides the entrants."""
        named: dict[CallRole, str | None] = {"judge": self.judge, "observer": self.observer}
        return {role: model for role, model in named.items() if model}

    @property
    def signal_names(self) -> tuple[str, ...]:
        """The headline first, whether `signals` or `elicitation` says so."""
        return tuple(self.signals or (self.elicitation,))

    def headline_conditions(self) -> dict[str, Any]:
        """What decides the headline's values. Further signals leave them, and so a history, as they are."""
        headline, asked = self.signal_names[0], self.conditions(0)
        settings: dict[str, dict[str, Any]] = {
            "agreement": {"samples": asked.samples, "sample_temperature": asked.sample_temperature},
            "observer": {"observer": self.observer},
        }
        return {"elicitation": headline, **settings.get(headline, {})}

    def conditions(self, prompt_version: int) -> Conditions:
        names = self.signal_names
        return Conditions(
            elicitation="confidence" if "confidence" in names and "probes" not in names else "probes",
            signals=() if names in (("probes",), ("confidence",)) else names,
            samples=self.samples or DEFAULT_SAMPLES,
            sample_temperature=self.sample_temperature or DEFAULT_SAMPLE_TEMPERATURE,
            constrained=self.constrained,
            prompt_version=prompt_version,
            roles=frozenset(self.role_models),
            template=self.template,
            instruction=self.instruction,
        )

    def as_posted(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_unset=True)

    def as_stored(self) -> "JobSpec":
        """With each group of options spelled out: `{}` is a choice, and defaults may change."""
        groups = {name for name, value in self if isinstance(value, Request)}
        stored = self.as_posted() | self.model_dump(mode="json", include=groups)
        if self.models and "agreement" in self.signal_names:
            stored["samples"] = self.samples or DEFAULT_SAMPLES
            stored["sample_temperature"] = self.sample_temperature or DEFAULT_SAMPLE_TEMPERATURE
        return JobSpec(**stored)

    @field_validator("signals")
    @classmethod
    def _signals_differ(cls, names: list[str] | None) -> list[str] | None:
        for name, times in Counter(names).items():
            if times > 1:
                raise ValueError(f"names {name!r} twice; give it once")
        return names

    @model_validator(mode="after")
    def _labels_differ(self) -> Self:
        seen: set[str] = set()
        for entrant in self.entrants:
            label = entrant.label or entrant.model
            if len(label) > MAX_NAME_LENGTH:
                raise ValueError(f"with its penalty, {label!r} is too long a label; give it a `label`")
            if label in seen:
                raise ValueError(f"two models have the label {label!r}; give each its own `label`")
            seen.add(label)
        return self


# Routes return only the fields that were given.
PostedSpec = Annotated[JobSpec, PlainSerializer(JobSpec.as_posted)]


class ResumeRequest(Request):
    budget_usd: float | None = Field(
        default=None, gt=0, le=MAX_BUDGET_USD, description="The new cap, what is already spent included."
    )


class JudgeRequest(ResumeRequest):
    judge: Name = Field(description="`endpoint/name`.", examples=["sim/judge"])
