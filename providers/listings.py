"""Where in the list of prices a model is to be looked for."""

import re
from dataclasses import dataclass
from datetime import date
from urllib.parse import urlsplit

from core.endpoints import Endpoint, ModelSettings

# Ids in genai-prices. Azure is absent because a deployment's name does not say which model it serves.
_SELLERS = {
    "openai": "openai",
    "anthropic": "anthropic",
    "google": "google",
    "deepseek": "deepseek",
    "zhipu": "zai",
    "openrouter": "openrouter",
    "bedrock": "aws",
    "vertex": "google",
}
# The sellers of hosts that the list does not know, or takes for another's.
_SELLER_AT = {
    r"open\.bigmodel\.cn": "zhipuai",
    r".+\.api\.openai\.com": "openai",
    r"bedrock-mantle\..+\.api\.aws": "aws",
}
# Hosts in one region, and the models that cost a tenth more there.
_REGIONAL = {
    r".+\.api\.openai\.com": r"gpt-(5\.[4-9]|[6-9])",
    r".+-aiplatform\.googleapis\.com": r"gemini-[3-9]",
}
# From the next day the list has the prices of the newer models that the Gemini API serves under these names.
_REROUTED, _BEFORE_REROUTING = r"gemini-2\.5-(pro|flash)", date(2026, 11, 30)


@dataclass(frozen=True, slots=True)
class Listing:
    seller: str  # a provider's id in genai-prices, or an address of its API
    name: str
    premium: float = 1
    as_of: date = date.max  # later changes of the listed price do not apply


def listing_of(endpoint_name: str, endpoint: Endpoint, name: str, settings: ModelSettings) -> Listing | None:
    address = urlsplit(endpoint.base_url or "")
    host = address.hostname or ""
    on_vertex = endpoint.provider == "vertex" or host.endswith("aiplatform.googleapis.com")
    seller: str | None
    if settings.priced_as:
        named, _, name = settings.priced_as.partition("/")
        seller, on_vertex = _SELLERS.get(named, named), on_vertex or named == "vertex"
    else:
        is_built_in = endpoint_name not in ("bedrock", "vertex") or endpoint.provider == endpoint_name
        seller = (
            next((each for pattern, each in _SELLER_AT.items() if re.fullmatch(pattern, host)), None)
            or (_SELLERS.get(endpoint_name) if is_built_in else None)
            or (address.geturl() if address.scheme == "https" else None)
        )
    if seller is None:
        return None
    regional = any(re.fullmatch(hosts, host) and re.match(names, name) for hosts, names in _REGIONAL.items())
    as_of = _BEFORE_REROUTING if on_vertex and re.match(_REROUTED, name) else date.max
    return Listing(seller, name, 1.1 if regional else 1, as_of)
