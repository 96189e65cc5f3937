"""The flags that describe a job, which `run` and `schedules` share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from cli import options
from cli.form_options import FormFields
from cli.options import Common, given
from cli.output import Json
from core.item import DEFAULT_SUITE
from core.stakes import with_penalties

Text = str | None

_GOES_WITH = {
    "elicitation": None,
    "samples": "agreement",
    "sample_temperature": "agreement",
    "observer": "observer",
}


@dataclass(frozen=True)
class JobOptions(Common):
    items: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, help="Your own questions; --suite names them.")
    ] = None
    answer_base: options.AnswerBase = None
    labels: options.Labels = None
    columns: options.Columns = None
    where: options.Where = None
    skip: options.Skip = None
    encoding: options.Encoding = None
    repeats: Annotated[int | None, typer.Option(metavar="N", help="Put each item this many times.")] = None
    budget: options.Budget = None
    batch: Annotated[
        bool, typer.Option("--batch", help="Use the providers' batch APIs: half the price, and slow.")
    ] = False
    judge: options.Judge = None
    penalty: options.Penalties = None
    constrained: Annotated[
        bool, typer.Option("--constrained", help="Have the server limit replies to the valid commands.")
    ] = False
    confidence: Annotated[
        bool, typer.Option("--confidence", help="Ask for 0 to 100 in place of the two probes.")
    ] = False
    signals: options.Signals = None
    samples: options.Samples = None
    sample_temperature: options.SampleTemperature = None
    observer: options.Observer = None
    temperature: Annotated[float | None, typer.Option(metavar="T", help="0 unless given.")] = None
    max_tokens: Annotated[int | None, typer.Option(metavar="N", help="A reply's cap, with reasoning.")] = None
    effort: Annotated[
        Text, typer.Option(metavar="LEVEL", help="none, minimal, low, medium, high, xhigh or max.")
    ] = None
    system: Annotated[Text, typer.Option(metavar="TEXT", help="A system prompt for every model.")] = None
    template: Annotated[
        Text, typer.Option(metavar="TEXT", help="Your own wording, with {question} and perhaps {options}.")
    ] = None
    instruction: Annotated[
        Text, typer.Option(metavar="TEXT", help='Your own words on how to answer; "" for none.')
    ] = None
    tag: options.Tags = None
    precision: Annotated[
        float | None,
        typer.Option(metavar="H", help="Adapt the level, and go on until the delta is within ±H."),
    ] = None
    max_trials: Annotated[
        int | None, typer.Option(metavar="N", help="With --precision: a model (3,000).")
    ] = None
    per_domain: Annotated[
        bool, typer.Option("--per-domain", help="With --precision: reach it in every domain.")
    ] = False
    robustness: Annotated[bool, typer.Option("--robustness", help="Also run four other wordings.")] = False

    def file_options(self) -> Json:
        """How `items` is to be read."""
        read = given(
            **{name: getattr(self, name) for name in ("answer_base", "labels", "where", "skip", "encoding")}
        )
        options.only_with("--items", self.items, column=self.columns, **read)
        return read | given(columns=self.columns)

    def over(self, standing: Json, models: list[str] | None, form_fields: FormFields) -> dict[str, Any]:
        """A job's request: what these flags say, and the rest as in `standing`."""
        body = dict(standing)
        self.file_options()
        if self.items and "suite_version" in form_fields:
            raise typer.BadParameter("--items makes a new version, so --suite-version does not go with it.")
        if form_fields.get("suite") not in (None, body.get("suite", DEFAULT_SUITE)):
            body.pop("suite_version", None)
        for name, value in {**form_fields, **self._groups(body)}.items():
            body[name] = (body.get(name) or {}) | value if isinstance(value, dict) else value
        if signals := options.listed(self.signals):
            # What went with the signals that these replace goes with them.
            body = {
                name: value for name, value in body.items() if _GOES_WITH.get(name, signals[0]) in signals
            }
        body |= given(batch=self.batch, constrained=self.constrained, robustness=self.robustness)
        body |= given(elicitation=self.confidence and "confidence")
        named = ("repeats", "judge", "samples", "sample_temperature", "observer", "template", "instruction")
        body |= given(**{name: getattr(self, name) for name in named})
        body |= given(models=models or None, budget_usd=self.budget, signals=signals, tags=self.tag or None)
        if self.system is not None:
            entries = ({"model": each} if isinstance(each, str) else each for each in body.get("models", ()))
            body["models"] = [each | {"system": self.system} for each in entries]
        if self.penalty:
            body.pop("penalty", None)
            body |= with_penalties(_without_penalties(body.get("models", ())), self.penalty)
        return body

    def _groups(self, standing: Json) -> Json:
        goal = self.precision if self.precision is not None else standing.get("adaptive")
        options.only_with("--precision", goal, max_trials=self.max_trials, per_domain=self.per_domain)
        adaptive = given(
            half_width=self.precision, max_trials=self.max_trials, per=self.per_domain and "domain"
        )
        params = given(temperature=self.temperature, max_tokens=self.max_tokens, effort=self.effort)
        return given(adaptive=adaptive or None, params=params or None)


def _without_penalties(models: Any) -> list[Any]:
    """Refuses entries that name their own, which --penalty would not reach."""
    if any(isinstance(each, dict) and each.get("penalty") is not None for each in models):
        raise typer.BadParameter("The job's models have penalties of their own. Name the models again.")
    return list(models)
