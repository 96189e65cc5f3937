"""The built-in providers' endpoints, merged with the operator's configuration."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from core.endpoints import Dialect, Endpoint, Limits, Provider
from core.errors import InvalidInputError

SIM = "sim"
# Where the address comes from, for the providers that have no one address.
ADDRESS_ADVICE = {
    "azure": "Set AZURE_OPENAI_ENDPOINT to https://RESOURCE.openai.azure.com",
    "bedrock": "Set AWS_REGION to a region such as us-east-1",
}
# A stream shows that it is alive, so it may take as long as a large cap does at a slow pace.
_STREAM_SECONDS = 3600


@dataclass(frozen=True)
class BuiltIn:
    base_url: str | None
    key_variables: tuple[str, ...]
    hosts: str | None = None  # a pattern for the provider's own hosts; None for a self-hosted server
    dialect: Dialect = "openai"
    key_header: str | None = None
    # For a name that an earlier release left free: a pattern for the end of the provider's own addresses.
    own_paths: str | None = None


# These count the requested cap against tokens a minute, however short the reply.
COUNT_THE_CAP = ("openai", "azure")
HAVE_BATCHES = ("openai", "anthropic", "google")

BUILT_IN: dict[Provider, BuiltIn] = {
    "openai": BuiltIn("https://api.openai.com/v1", ("OPENAI_API_KEY",), r"(.+\.)?api\.openai\.com"),
    "anthropic": BuiltIn(
        "https://api.anthropic.com/v1", ("ANTHROPIC_API_KEY",), r"api\.anthropic\.com", "anthropic"
    ),
    "google": BuiltIn(
        "https://generativelanguage.googleapis.com/v1beta",
        ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
        r"generativelanguage\.googleapis\.com",
        "gemini",
    ),
    "alibaba": BuiltIn(
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        ("DASHSCOPE_API_KEY",),
        r"([\w-]+\.)?dashscope(-\w+)?\.aliyuncs\.com|.+\.maas\.aliyuncs\.com",
    ),
    "deepseek": BuiltIn("https://api.deepseek.com", ("DEEPSEEK_API_KEY",), r"api\.deepseek\.com"),
    "zhipu": BuiltIn("https://api.z.ai/api/paas/v4", ("ZAI_API_KEY",), r"api\.z\.ai|open\.bigmodel\.cn"),
    "openrouter": BuiltIn("https://openrouter.ai/api/v1", ("OPENROUTER_API_KEY",), r"openrouter\.ai"),
    "azure": BuiltIn(None, ("AZURE_OPENAI_API_KEY",), r".+\.openai\.azure\.com", key_header="api-key"),
    "bedrock": BuiltIn(
        None,
        ("AWS_BEARER_TOKEN_BEDROCK",),
        r"bedrock-mantle\.[\w-]+\.api\.aws|bedrock-runtime\.[\w-]+\.amazonaws\.com",
        key_header="authorization",
        own_paths=r"/(openai/v1|anthropic(/v1)?)",
    ),
    "vertex": BuiltIn(
        "https://aiplatform.googleapis.com/v1/publishers/google",
        ("VERTEX_API_KEY", "GOOGLE_API_KEY"),
        r"([\w-]+-)?aiplatform\.googleapis\.com",
        "gemini",
        own_paths=r"/publishers/google",
    ),
    "vllm": BuiltIn("http://localhost:8000/v1", ("VLLM_API_KEY",)),
    "llamacpp": BuiltIn("http://localhost:9931/v1", ("LLAMA_API_KEY",)),
    "ollama": BuiltIn("http://localhost:11434/v1", ()),
}
NATIVE_PROVIDER: dict[Dialect, Provider] = {"anthropic": "anthropic", "gemini": "google"}


def merge_endpoints(configured: Mapping[str, Endpoint], environ: Mapping[str, str]) -> dict[str, Endpoint]:
    """Every endpoint that a job may name, with `provider`, `dialect` and the key's variable filled in."""
    merged: dict[str, Endpoint] = {SIM: _simulated(configured.get(SIM, Endpoint()))}
    for provider in BUILT_IN:
        if _is_built_in(provider, given := configured.get(provider, Endpoint()), environ):
            merged[provider] = _over_built_in(provider, given, environ)
    for name, endpoint in configured.items():
        if name not in merged:
            merged[name] = _defined(name, endpoint)
    for name, endpoint in merged.items():
        if name != SIM and endpoint.dialect == "sim":
            raise InvalidInputError(f"[endpoints.{name}] cannot have the dialect sim. Use the models sim/….")
        if endpoint.stream and "timeout_seconds" not in endpoint.model_fields_set:
            merged[name] = endpoint.model_copy(update={"timeout_seconds": _STREAM_SECONDS})
    return merged


def endpoint_for(endpoint: Endpoint, model: str) -> Endpoint:
    """Bedrock serves Claude under another path, in Anthropic's dialect."""
    address = endpoint.base_url or ""
    if (
        endpoint.provider == "bedrock"
        and "anthropic." in model
        and address.rstrip("/").endswith("/openai/v1")
    ):
        own = address.rstrip("/").removesuffix("/openai/v1") + "/anthropic"
        return endpoint.model_copy(update={"dialect": "anthropic", "base_url": own})
    return endpoint


def _is_built_in(provider: Provider, given: Endpoint, environ: Mapping[str, str]) -> bool:
    """An endpoint that the operator defined before its name was taken stays as it was defined."""
    built_in = BUILT_IN[provider]
    if not (built_in.own_paths and given.base_url):
        return True
    if given.api_key_env is None:
        has_key = any(environ.get(name, "").strip() for name in built_in.key_variables[:1])
        return has_key or _owner(given.base_url) == provider
    return _has_own_path(built_in, given.base_url)


def _has_own_path(built_in: BuiltIn, address: str) -> bool:
    return bool(re.search(f"{built_in.own_paths or ''}/?$", urlsplit(address).path))


def _simulated(given: Endpoint) -> Endpoint:
    fields = given.model_fields_set - {"models"}
    fields = fields.union(*(model.model_fields_set for model in given.models.values()))
    if others := sorted(fields - set(Limits.model_fields)):
        raise InvalidInputError(f"[endpoints.sim] takes only limits. Remove {', '.join(others)}.")
    return given.model_copy(update={"dialect": "sim"})


def _over_built_in(provider: Provider, given: Endpoint, environ: Mapping[str, str]) -> Endpoint:
    built_in = BUILT_IN[provider]
    variables = [name for name in built_in.key_variables if environ.get(name, "").strip()]
    if built_in.hosts:  # a hosted provider needs its key, where a local server may do without
        variables += built_in.key_variables
    return _filled(
        given,
        given.provider or provider,
        base_url=given.base_url or built_in.base_url or _address_from(provider, environ),
        api_key_env=next(iter(variables), None),
        stream=built_in.hosts is not None,
    )


def _address_from(provider: Provider, environ: Mapping[str, str]) -> str | None:
    if provider == "bedrock":
        region = (environ.get("AWS_REGION") or environ.get("AWS_DEFAULT_REGION", "")).strip()
        is_region = re.fullmatch(r"[a-z]+(-[a-z]+)+-\d+", region)
        return f"https://bedrock-mantle.{region}.api.aws/openai/v1" if is_region else None
    address = environ.get("AZURE_OPENAI_ENDPOINT", "").strip().rstrip("/")
    try:
        return Endpoint(base_url=address if "/openai/" in address else f"{address}/openai/v1").base_url
    except ValidationError:  # reported when a job names the endpoint, so that it stops no other work
        return None


def _defined(name: str, given: Endpoint) -> Endpoint:
    """A new endpoint. It may borrow a provider's rules, but never that provider's address or key."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise InvalidInputError(
            f"{name!r} cannot name an endpoint. Use up to 64 letters, digits, dots, dashes and underscores."
        )
    if given.base_url is None:
        raise InvalidInputError(f"[endpoints.{name}] needs a base_url, as it is not a built-in endpoint.")
    owner = _owner(given.base_url)
    if provider := given.provider or owner:
        return _filled(given, provider, stream=owner is not None)
    # Speaking a provider's dialect does not give a server its batch API.
    return given.model_copy(
        update={"provider": NATIVE_PROVIDER.get(given.dialect), "batch": bool(given.batch)}
    )


def _owner(address: str) -> Provider | None:
    host = urlsplit(address).hostname or ""
    for provider, built_in in BUILT_IN.items():
        if built_in.hosts and re.fullmatch(built_in.hosts, host) and _has_own_path(built_in, address):
            return provider
    return None


def _filled(given: Endpoint, provider: Provider, **defaults: Any) -> Endpoint:
    followed = BUILT_IN[provider]
    defaults |= {"provider": provider, "dialect": followed.dialect, "key_header": followed.key_header}
    stated = {name for name in given.model_fields_set if getattr(given, name) is not None}
    return given.model_copy(update={name: value for name, value in defaults.items() if name not in stated})
