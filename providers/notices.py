"""What to know of a model before paying for it: that it is closing, or that another answers in its name."""

import re

from core.endpoints import Provider

_REROUTED = (
    "Since 2026-12-01 the Gemini API answers this name with {}, so the results are that model's. "
    "The endpoint vertex still serves the original."
)
_NOTICES: dict[Provider, dict[str, str]] = {
    "google": {
        r"gemini-2\.5-pro": _REROUTED.format("Gemini 3.8 Flash"),
        r"gemini-2\.5-flash": _REROUTED.format("Gemini 3.5 Flash-Lite"),
    },
    "openai": {
        r"gpt-(4\.1|4o)(-mini)?(-[\d-]{10})?": "OpenAI's closing date for it is 2027-01-14.",
        r"gpt-5(-mini|-nano|-pro)?(-[\d-]{10})?": "OpenAI's closing date for it was 2026-12-11.",
    },
}


def notice_of(provider: Provider | None, name: str) -> str | None:
    known = _NOTICES.get(provider, {}) if provider else {}
    return next((notice for pattern, notice in known.items() if re.fullmatch(pattern, name)), None)
