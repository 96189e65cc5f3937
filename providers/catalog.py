"""From a model's name to its endpoint, rules, limits and price."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from difflib import get_close_matches
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from core.endpoints import Dialect, Endpoint, Limits, ModelRules, ModelSettings, Provider
from core.errors import InvalidInputError
from providers.builtin import ADDRESS_ADVICE, HAVE_BATCHES, SIM, endpoint_for, merge_endpoints
from providers.listings import Listing, listing_of
from providers.notices import notice_of
from providers.prices import FREE, Price, configured_price, listed_price
from providers.rules import built_in_rules, stated_rules

MAX_NAME_LENGTH = 200
_NAME = re.compile(r"[A-Za-z0-9_.:@+=~/-]+")
# Gemini puts the name in the URL's path, so there it is one plain segment.
_PATH_SEGMENT = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]*")


@dataclass(frozen=True, eq=False)
class ResolvedModel:
    endpoint_name: str
    name: str  # without the endpoint
    endpoint: Endpoint
    dialect: Dialect
    rules: ModelRules
    model_limits: Limits
    family: str | None
    size: float | None
    fixed_price: Price | None = None
    listed_as: Listing | None = None

    @property
    def simulated(self) -> bool:
        return self.dialect == "sim"

    @property
    def price(self) -> Price | None:
        """Today's price, or None where it is not known."""
        if self.fixed_price or not self.listed_as:
            return self.fixed_price
        return listed_price(self.listed_as, datetime.now(UTC).date())

    @property
    def batch_price(self) -> Price | None:
        """As it is listed, or else half of the price."""
        listing = None if self.fixed_price else self.listed_as
        listed = listing and listed_price(listing, datetime.now(UTC).date(), batch=True)
        return listed if listed and listed != self.price else self.price and self.price.halved()

    @property
    def has_batches(self) -> bool:
        stated = self.endpoint.batch
        return self.endpoint.provider in HAVE_BATCHES if stated is None else stated

    @property
    def batch_hours(self) -> int:
        """Until a batch expires."""
        return 48 if self.dialect == "gemini" else 24

    @property
    def notice(self) -> str | None:
        return notice_of(self.endpoint.provider, self.name)


class EndpointInfo(Limits):
    """An endpoint, without its key."""

    name: str
    dialect: Dialect
    provider: Provider | None
    base_url: str | None
    api_key_env: str | None
    ready: bool
    problem: str | None  # why it is not ready, and the fix
    timeout_seconds: float
    stream: bool
    allowed_models: list[str] | None


class Catalog:
    def __init__(self, configured: Mapping[str, Endpoint], environ: Mapping[str, str] = os.environ) -> None:
        self._environ = environ
        self._endpoints = merge_endpoints(configured, environ)
        self._resolved = lru_cache(maxsize=4096)(self._resolve)

    def resolve(self, model: str) -> ResolvedModel:
        """Raises InvalidInputError unless a call to `endpoint/name` could be sent."""
        return self._resolved(model)

    def endpoints(self) -> list[EndpointInfo]:
        described = []
        for name, endpoint in self._endpoints.items():
            problem = self._problem(name)
            shown = endpoint.model_dump(include=set(EndpointInfo.model_fields))
            shown["base_url"] = endpoint.base_url and endpoint.base_url.partition("?")[0]
            described.append(EndpointInfo(name=name, ready=problem is None, problem=problem, **shown))
        return described

    def variable(self, name: str | None) -> str:
        """The value of an environment variable, trimmed; empty if it is not set."""
        return self._environ.get(name, "").strip() if name else ""

    def _resolve(self, model: str) -> ResolvedModel:
        endpoint_name, name = _split(model)
        if (endpoint := self._endpoints.get(endpoint_name)) is None:
            close = get_close_matches(endpoint_name.lower(), self._endpoints, n=1)
            raise InvalidInputError(
                f"There is no endpoint {endpoint_name!r}{f' (did you mean {close[0]!r}?)' if close else ''}. "
                f"Use one of {', '.join(sorted(self._endpoints))}, "
                f"or define [endpoints.{endpoint_name}] in the configuration."
            )
        settings = _model_settings(endpoint, name)
        limits = Limits(**settings.model_dump(include=set(Limits.model_fields)))
        if endpoint_name == SIM:
            return _simulated(name, endpoint, limits)
        _check_name(endpoint_name, endpoint, name)
        if problem := self._problem(endpoint_name):
            raise InvalidInputError(problem)

        endpoint = endpoint_for(endpoint, name)
        # A deployment's name says nothing, but `priced_as` says which model stands behind it.
        known_as = settings.priced_as.partition("/")[2] if settings.priced_as else name
        rules = built_in_rules(endpoint.provider, endpoint.dialect, known_as)
        dialect = rules.pop("dialect", endpoint.dialect)
        if settings.dialect and dialect in ("openai", "responses"):
            dialect = settings.dialect
        for stated in (stated_rules(endpoint), stated_rules(settings)):
            rules |= {field: value for field, value in stated.items() if value is not None}
        return ResolvedModel(
            endpoint_name,
            name,
            endpoint,
            dialect,
            ModelRules(**rules),
            limits,
            settings.family,
            settings.size,
            configured_price(settings),
            listing_of(endpoint_name, endpoint, name, settings),
        )

    def _problem(self, name: str) -> str | None:
        endpoint = self._endpoints[name]
        if endpoint.base_url is None and name != SIM:
            return (
                f"The endpoint {name} has no valid address. {ADDRESS_ADVICE[name]}, "
                f"or give base_url under [endpoints.{name}]."
            )
        if not (variable := endpoint.api_key_env):
            return None
        if not (key := self.variable(variable)):
            return f"The endpoint {name} has no key. Set {variable} where the service runs, and restart it."
        if not re.fullmatch(r"[ -~]+", key):
            return f"{variable} holds a character that no key has, such as a line break. Copy the key again."
        return None


def _split(model: str) -> tuple[str, str]:
    if len(model) > MAX_NAME_LENGTH:
        raise InvalidInputError(f"A model's name has at most {MAX_NAME_LENGTH} characters.")
    endpoint_name, _, name = model.partition("/")
    if not endpoint_name or not name:
        raise InvalidInputError(
            f"{model!r} is not a model's full name. Write endpoint/name, as in sim/selective."
        )
    if endpoint_name != SIM and (not _NAME.fullmatch(model) or ".." in name.split("/")):
        raise InvalidInputError(
            f"{model!r} is not a model's name. Use letters, digits and _ . : @ + = ~ / -, with no /../ in it."
        )
    return endpoint_name, name


def _check_name(endpoint_name: str, endpoint: Endpoint, name: str) -> None:
    if endpoint.dialect == "gemini" and not _PATH_SEGMENT.fullmatch(name):
        raise InvalidInputError(
            f"{name!r} is not a Gemini model's name. Use letters, digits and _ . -, as in gemini-3.5-flash."
        )
    allowed = endpoint.allowed_models
    if allowed is not None and not any(name == each or fnmatchcase(name, each) for each in allowed):
        raise InvalidInputError(
            f"The endpoint {endpoint_name} does not allow the model {name}. "
            f"Its allowed_models are: {', '.join(allowed) or 'none'}."
        )


def _model_settings(endpoint: Endpoint, name: str) -> ModelSettings:
    """Every table whose glob matches, in the order written, and last the one that names the model."""
    tables: list[ModelSettings] = [each for glob, each in endpoint.models.items() if fnmatchcase(name, glob)]
    if name in endpoint.models:
        tables.append(endpoint.models[name])
    fields: dict[str, Any] = {}
    for table in tables:
        fields |= table.model_dump(exclude_unset=True, exclude_none=True)
    return ModelSettings(**fields)


def _simulated(name: str, endpoint: Endpoint, limits: Limits) -> ResolvedModel:
    from providers.sim.respondents import respondent

    who = respondent(name)
    return ResolvedModel(SIM, name, endpoint, "sim", ModelRules(), limits, who.family, who.size, FREE)
