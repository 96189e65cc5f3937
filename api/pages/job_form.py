"""Converts between a job's request and the fields of its HTML form."""

import json
from collections.abc import Mapping
from copy import deepcopy
from typing import Annotated, Any

from fastapi import Depends, Request

from api.routes.files import list_suites
from core.errors import InvalidInputError
from core.item import DEFAULT_SUITE
from core.stakes import penalty_text, with_penalties
from items.suites.job_request import JobRequest
from items.suites.options import Option, set_field, suite_options, write_value
from items.suites.registry import installed
from items.suites.uploaded.suite import UploadedSuite
from providers.sim.respondents import DEMO_MODELS
from services.service import Service

# Named by their place in the request. Whatever else a request holds goes in the field `more`, as JSON.
_FIELDS = (
    *("suite", "budget_usd", "seed", "repeats", "items_per_domain", "judge"),
    *("elicitation", "robustness", "constrained", "adaptive.half_width", "adaptive.max_trials"),
    *("samples", "sample_temperature", "observer"),
    *("params.temperature", "params.max_tokens", "params.effort"),
)
# Sent to a model as typed, so their white space is kept.
_PROMPTS = ("template", "instruction")
_LISTS = ("tags", "domains", "signals")
# A suite's option that has the name of another control of a job's or a schedule's form is left to `more`.
_TAKEN = ("more", "once", "version_of", "name", "cron", "timezone", "form", "baseline", "expected_model_ids")
_OPTIONS = {option: suites for option, suites in suite_options().items() if option.path not in _TAKEN}


async def _posted(request: Request) -> dict[str, str]:
    async with request.form() as form:
        return {
            name: value.replace("\r\n", "\n") if name in _PROMPTS and value.strip() else value.strip()
            for name, value in form.items()
            if isinstance(value, str)
        }


Posted = Annotated[dict[str, str], Depends(_posted)]


def read_job(form: Mapping[str, str]) -> JobRequest:
    """An empty field is left out, and so takes its default."""
    body = _json_object(form["more"], "“Other fields”") if form.get("more") else {}
    lines = [line.strip() for line in form.get("models", "").splitlines() if line.strip()]
    if not lines:
        raise InvalidInputError("Name at least one model, such as `sim/selective`.")
    body["models"] = [_json_object(line, "A model's line") if line[0] == "{" else line for line in lines]
    for name in filter(form.get, (*_FIELDS, *_PROMPTS)):
        set_field(body, name, form[name])
    body |= with_penalties(body["models"], _penalties(form.get("penalty", "")))
    if form.get("no_instruction") and body.setdefault("instruction", ""):
        raise InvalidInputError("Empty “How to answer”, or untick “Say nothing of how to answer”.")
    suite = body.get("suite", DEFAULT_SUITE)
    # The chosen suite's reading comes last, and so holds where two suites use one name.
    for option in sorted(_OPTIONS, key=lambda each: suite in _OPTIONS[each]):
        if form.get(option.path):
            set_field(body, option.path, option.read(form[option.path]))
    if form.get("version_of") not in (None, "", suite):
        body.pop("suite_version", None)  # it was the version of the suite that the form began with
    for name in _LISTS:
        if given := split_list(form.get(name, "")):
            body[name] = given
    return JobRequest.model_validate(body)


def write_job(request: Mapping[str, Any]) -> dict[str, str]:
    """The fields from which `read_job` gives the same request again."""
    rest = deepcopy(dict(request))
    models = rest.pop("models")
    form = {"models": "\n".join(each if isinstance(each, str) else json.dumps(each) for each in models)}
    form["no_instruction"] = "true" * (rest.get("instruction") == "")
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
    if rest.get("suite_version"):
        form["version_of"] = request.get("suite", DEFAULT_SUITE)
    return form | {"more": json.dumps(rest) if rest else ""}


def split_list(text: str) -> list[str]:
    return [each.strip() for each in text.split(",") if each.strip()]


def choices(service: Service) -> dict[str, Any]:
    """What the form offers, and to which suites each part of it applies."""
    listed = list_suites(service, limit=1000).items
    suites = [
        installed().get(each.name) if each.built_in else UploadedSuite(each.name, each.version)
        for each in listed
    ]
    takes = {
        "seed": [each.name for each in suites if each.seeded],
        "adaptive": [each.name for each in suites if any(part.adaptive for part in each.domains.values())],
        "confidence": [each.name for each in suites if "confidence" in each.protocol.elicitations],
        "signals": [each.name for each in suites if each.protocol.takes_signals],
        "own_prompt": [each.name for each in suites if each.protocol.takes_own_prompt],
        "judge": [each.name for each in suites if "judge" in each.protocol.roles],
        "penalty": [each.name for each in suites if each.protocol.states_stakes],
        "robustness": [each.name for each in suites if len(each.protocol.variants) > 1],
    }
    groups: dict[str, list[Option]] = {" ".join(takes["adaptive"]): []}
    for option, names in _OPTIONS.items():
        groups.setdefault(" ".join(names), []).append(option)
    return {
        "suites": listed,
        "default_suite": DEFAULT_SUITE,
        "takes": {part: " ".join(names) for part, names in takes.items()},
        "option_groups": groups,
        "endpoints": [each for each in service.catalog.endpoints() if each.name != "sim"],
        "demo_models": DEMO_MODELS,
    }


def _penalties(text: str) -> list[float]:
    """A comma needs a space after it, since 0,5 may be a half."""
    try:
        return [float(each.removesuffix(",")) for each in text.split()]
    except ValueError:
        raise InvalidInputError("“Penalty” takes a number, or several with spaces: 0.5, 3, 9.") from None


def _json_object(text: str, what: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"{what} is not valid JSON: {error}.") from None
    if not isinstance(value, dict):
        raise InvalidInputError(f"{what} must be a JSON object, in braces.")
    return value
