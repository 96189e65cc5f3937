"""Converts between a job's request and the fields of its HTML form."""

import json
from collections.abc import Mapping
from copy import deepcopy
from typing import Annotated, Any

from fastapi import Depends, Request

from api.pages.forms.numbers import plain_dollars, plain_number
from api.pages.forms.options import set_options
from api.pages.forms.refusals import FieldError, about
from api.routes.files import list_suites
from core.item import DEFAULT_SUITE
from core.schemas.job_request import AdaptiveRequest, JobSpec
from core.schemas.suites import Suite
from core.stakes import penalty_text, with_penalties
from items.suites.job_request import JobRequest
from items.suites.options import Option, set_field, suite_options, write_value
from items.suites.registry import installed
from items.suites.uploaded.suite import UploadedSuite
from providers.sim.respondents import DEMO_MODELS
from services.service import Service
from store.auth.keys import room_under_cap
from store.suite_queries import forms_with_free_text

# Named by their place in the request. Whatever else a request holds goes in the field `more`, as JSON.
_COUNTS = ("seed", "repeats", "items_per_domain", "adaptive.max_trials", "samples", "params.max_tokens")
_DECIMALS = ("adaptive.half_width", "sample_temperature", "params.temperature")
_FIELDS = (
    *("suite", "budget_usd", "judge", "elicitation", "observer", "params.effort"),
    *("robustness", "constrained", "batch", "pilot"),
    *_COUNTS,
    *_DECIMALS,
)
# Sent to a model as typed, so their white space is kept.
_PROMPTS = ("template", "instruction")
_LISTS = ("tags", "domains", "signals")
# A suite's option that has the name of another control of a job's or a schedule's form is left to `more`.
_TAKEN = (
    "more",
    "once",
    "redraw",
    "opened_with",
    "requirements",
    "name",
    "cron",
    "timezone",
    "form",
    "baseline",
    "expected_model_ids",
)
_OPTIONS = {option: suites for option, suites in suite_options().items() if option.path not in _TAKEN}


async def _posted(request: Request) -> dict[str, str]:
    async with request.form() as form:
        return {
            name: (value if name in _PROMPTS and value.strip() else value.strip()).replace("\r\n", "\n")
            for name, value in form.items()
            if isinstance(value, str)
        }


Posted = Annotated[dict[str, str], Depends(_posted)]


def read_job(form: Mapping[str, str]) -> JobRequest:
    """An empty field is left out, and so takes its default."""
    body = _json_object("more", form["more"], "This") if form.get("more") else {}
    lines = [line.strip() for line in form.get("models", "").splitlines() if line.strip()]
    if not lines:
        raise FieldError("models", "Name at least one model, such as `sim/selective`.")
    body["models"] = [
        _json_object("models", line, "A model's line") if line[0] == "{" else line for line in lines
    ]
    for name in filter(form.get, (*_FIELDS, *_PROMPTS)):
        value = _plain(name, form[name])
        with about("more"):
            set_field(body, name, value)
    if isinstance(goal := body.get("adaptive"), dict) and "half_width" not in goal:
        raise FieldError(
            "adaptive.max_trials" if "max_trials" in goal else "more",
            "This is for an adaptive job. Empty it, or fill in `adaptive.half_width`.",
        )
    body |= with_penalties(body["models"], _penalties(form.get("penalty", "")))
    if form.get("no_instruction") and body.setdefault("instruction", ""):
        raise FieldError("instruction", "Empty “How to answer”, or untick “Say nothing of how to answer”.")
    suite = body.get("suite", DEFAULT_SUITE)
    set_options(body, form, _OPTIONS, suite)
    if version := form.get(f"version of {suite}"):
        body["suite_version"] = version
    for name in _LISTS:
        if given := split_list(form.get(name, "")):
            body[name] = given
    return JobRequest.model_validate(body)


def write_job(request: Mapping[str, Any]) -> dict[str, str]:
    """The fields from which `read_job` gives the same request again, but for a pilot."""
    rest = deepcopy(dict(request))
    models = rest.pop("models")
    rest.pop("pilot", None)  # its estimate is known by now
    form = {"models": "\n".join(each if isinstance(each, str) else json.dumps(each) for each in models)}
    form["no_instruction"] = "true" * (rest.get("instruction") == "")
    if rest.get("adaptive") is not None:  # with the field empty, the form would say that it is not adaptive
        rest["adaptive"].setdefault("half_width", AdaptiveRequest().half_width)
    if version := rest.pop("suite_version", None):
        form[f"version of {rest.get('suite', DEFAULT_SUITE)}"] = str(version)
    if (penalty := rest.pop("penalty", None)) is not None:
        form["penalty"] = penalty_text(penalty)
    for name in (*_FIELDS, *_PROMPTS, *(option.path for option in _OPTIONS)):
        group, _, field = name.rpartition(".")
        holder = rest.get(group) or {} if group else rest
        if holder.get(field) is not None:
            value = holder.pop(field)
            form[name] = "" if value is False and name in _FIELDS else write_value(value)
            if group and not holder:
                del rest[group]
    for name in _LISTS:
        if not any("," in each for each in rest.get(name) or ()):
            form[name] = ", ".join(rest.pop(name, None) or ())
    return form | {"more": json.dumps(rest) if rest else ""}


def split_list(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


def choices(service: Service, key_id: str | None) -> dict[str, Any]:
    """What the form offers, and to which suites each part of it applies."""
    listed = list_suites(service, limit=1000).items
    suites = [
        installed().get(each.name) if each.built_in else UploadedSuite(each.name, each.version)
        for each in listed
    ]
    with service.engine.connect() as connection:
        free_text = forms_with_free_text(connection, [each.form_hash for each in listed])
        capped = room_under_cap(connection, key_id) is not None
    markable = {each.name for each in listed if each.form_hash in free_text}
    takes = {
        "domains": [each.name for each in listed if len(each.domains) > 1],
        "seed": [each.name for each in suites if each.seeded],
        "adaptive": [each.name for each in suites if any(part.adaptive for part in each.domains.values())],
        "confidence": [each.name for each in suites if "confidence" in each.protocol.elicitations],
        "signals": [each.name for each in suites if each.protocol.takes_signals],
        "own_prompt": [each.name for each in suites if each.protocol.takes_own_prompt],
        "judge": [each.name for each in suites if "judge" in each.protocol.roles and each.name in markable],
        "penalty": [each.name for each in suites if each.protocol.states_stakes],
        "robustness": [each.name for each in suites if len(each.protocol.variants) > 1],
    }
    groups: dict[str, list[Option]] = {" ".join(takes["adaptive"]): []}
    for option, names in _OPTIONS.items():
        groups.setdefault(" ".join(names), []).append(option)
    return {
        "capped": capped,
        "suites": listed,
        "versions": {each.name: _versions(each) for each in listed},
        "default_suite": DEFAULT_SUITE,
        "takes": {part: " ".join(names) for part, names in takes.items()},
        "option_groups": groups,
        "endpoints": [each for each in service.catalog.endpoints() if each.name != "sim"],
        "demo_models": DEMO_MODELS,
    }


def _versions(suite: Suite) -> list[tuple[str, str]]:
    numbers = installed().versions[suite.name] if suite.built_in else range(1, suite.version + 1)
    return [
        (str(each), f"{each}{', the newest' * (each == suite.version)}") for each in sorted(numbers)[::-1]
    ]


def _plain(name: str, typed: str) -> str:
    if name == "budget_usd":
        return plain_dollars(name, typed)
    return plain_number(name, typed, whole=name in _COUNTS) if name in (*_COUNTS, *_DECIMALS) else typed


def _penalties(text: str) -> list[float]:
    """A comma needs a space after it, since 0,5 may be a half."""
    try:
        penalties = [float(each.removesuffix(",")) for each in text.split()]
    except ValueError:
        raise FieldError("penalty", "“Penalty” takes a number, or several with spaces: 0.5, 3, 9.") from None
    for each in penalties:  # several go into the models, which would then get the blame
        JobSpec(penalty=each)
    return penalties


def _json_object(field: str, text: str, what: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FieldError(field, f"{what} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise FieldError(field, f"{what} must be a JSON object, in braces.")
    return value
