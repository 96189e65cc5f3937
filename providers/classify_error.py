"""Sorts a provider's error into a kind of failure. Providers use the same words for different things."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from core.conversation import Finish
from core.endpoints import Provider
from providers.adaptations import Adaptable, adaptation_for, delivery_adaptation, logprobs_adaptation
from providers.calls import FailureKind
from providers.rejection import Rejection

_BLOCK_CODES = frozenset(
    {"invalid_prompt", "content_policy_violation", "bio_policy", "cyber_policy"}
    | {"image_content_policy_violation", "misalignment_policy_violation"}
    | {"content_filter", "responsibleaipolicyviolation"}  # Azure
    | {"data_inspection_failed", "datainspectionfailed"}  # Qwen
    | {"refusal"}  # OpenRouter
)
_MONEY_CODES = frozenset(
    {"insufficient_quota", "credit_balance_exhausted", "billing_hard_limit_reached", "billing_not_active"}
    | {
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    }
    | {"enforced_spend_limit_reached", "contract_spend_limit_reached", "billing_error"}  # Anthropic
    | {"arrearage", "allocationquota.freetieronly"}  # Qwen
    | {"budgetlimitexceeded", "prepaidbilloverdue", "postpaidbilloverdue", "commoditynotpurchased"}
)
_BAD_KEY_CODES = frozenset({"api_key_invalid", "invalid_api_key", "authentication_error"})
_BAD_MODEL_CODES = frozenset({"model_not_found", "deploymentnotfound", "operationnotsupported"})

_TRUNCATED = re.compile(r"could not finish the message because max_tokens")
_BLOCKED = re.compile(r"blocked by content filtering|content exists risk")
_NO_MONEY = re.compile(r"credit balance is too low|api usage limits|spend limit|key limit exceeded")
_BAD_MODEL = re.compile(
    r"model not exist|not a valid model|(unknown|invalid|unsupported) model|supported api model names"
    r"|\bmodel\b.{0,200}(not found|does not exist)|location is not supported"
)
_NO_PICTURES = re.compile(
    r"(not|n't) support.{0,40}(image|vision|multi-?modal)|(image|vision|multi-?modal).{0,60}(not|only) "
    r"(supported|enabled|allowed)|unknown variant .image_url|not a multi-?modal|support image input"
    r"|at most 0 image|missing data required for image|content\.type is invalid"
)
_NO_SCHEMA = re.compile(
    r"response_?(format|schema|mime_?type)|json[_ ]?(schema|mode)|structured output"
    r"|(text|output_config)\.format|output.format|grammar|guided|can handle the requested parameters"
)

NO_PICTURES = "This model cannot take pictures. Choose one with vision for this suite."
NO_SCHEMA = "This model cannot be held to a JSON schema. Run it without `constrained`."
BAD_MODEL = "Check the model's name, and the endpoint's base_url."


@dataclass(slots=True)
class SentRequest:
    """What must be known of a request to tell why it was rejected."""

    provider: Provider | None
    key_variable: str | None
    model: str
    sent: Adaptable
    has_picture: bool
    constrained: bool


@dataclass(frozen=True, slots=True)
class Classification:
    kind: FailureKind
    advice: str = ""
    adaptation: str | None = None


def finish_in(rejection: Rejection, provider: Provider | None) -> tuple[Finish, str] | None:
    """The finish, and its raw name, where an error is really an item's outcome."""
    if _TRUNCATED.search(rejection.said):
        return "truncated", "max_tokens"
    for code in rejection.codes:
        if code in _BLOCK_CODES or (code == "1301" and provider in ("zhipu", None)):
            return "refused", code
    flagged = rejection.moderated or "requires moderation" in rejection.said
    if (rejection.status == 403 and flagged) or (rejection.status == 400 and _BLOCKED.search(rejection.said)):
        return "refused", "moderation"
    return None


def classify(rejection: Rejection, headers: Mapping[str, str], request: SentRequest) -> Classification:
    classification = _money_or_rate(rejection, headers, request) or _by_content(rejection, request)
    classification = classification or _by_status(rejection.status)
    should_retry = headers.get("x-should-retry")
    if should_retry == "true" and classification.kind == "request":
        return Classification("transient")
    if should_retry == "false" and classification.kind == "transient":
        return Classification("request")
    return classification


def _money_or_rate(
    rejection: Rejection, headers: Mapping[str, str], request: SentRequest
) -> Classification | None:
    status, codes, said, provider = rejection.status, set(rejection.codes), rejection.said, request.provider
    empty = Classification("quota", "The account is out of credit or quota. Raise it, then resume the job.")
    if provider == "alibaba" and status == 429 and "insufficient_quota" in codes:
        return empty if "free allocated quota" in said else Classification("throttled")  # its tokens a minute
    if status == 402:
        # OpenRouter holds back credit for the calls in flight, and frees it as they end.
        return Classification("throttled") if provider == "openrouter" and "retry-after" in headers else empty
    if codes & _MONEY_CODES or (status in (400, 403) and _NO_MONEY.search(said)):
        return empty
    if provider in ("zhipu", None):
        if codes & {"1302", "1303", "1305", "1312"}:
            return Classification("throttled")
        if any(code == "1113" or re.fullmatch(r"130[489]|13[1-9][0-9]", code) for code in codes):
            return empty
    if status != 429:
        return None
    if any("PerDay" in each for each in rejection.quota_ids) or re.search(r"limit: 0\b|-per-day", said):
        return Classification(
            "quota", "A daily or zero quota is in force. Raise it or wait, then resume the job."
        )
    if "request too large for" in said:
        limit = re.search(r"limit (\d{1,12})", said)
        always = limit is not None and int(limit[1]) <= request.sent.cap
        advice = "The cap counts toward the account's tokens a minute: lower max_tokens."
        return Classification("model" if always else "request", advice)
    return Classification("throttled")


def _by_content(rejection: Rejection, request: SentRequest) -> Classification | None:
    status, codes, said = rejection.status, set(rejection.codes), rejection.said
    if status == 401 or codes & _BAD_KEY_CODES:
        if request.key_variable:
            return Classification("model", f"Check the key in {request.key_variable}.")
        return Classification("model", "The endpoint needs a key: name its variable in api_key_env.")
    # llama.cpp and Ollama answer with a 500 where a model has no vision.
    if request.has_picture and status in (400, 404, 415, 422, 500) and _NO_PICTURES.search(said):
        return Classification("model", NO_PICTURES)
    # An error that quotes the model's name, such as `…-thinking`, does not thereby blame a parameter.
    blame = re.sub(rf"(?<![\w-]){re.escape(request.model.lower())}(?![\w-])", "", said)
    if status in (400, 403, 422) and (adaptation := delivery_adaptation(blame, request.sent)):
        return Classification("adapt", adaptation=adaptation)
    # OpenAI answers with a 403 where a model has no logprobs.
    if status in (400, 403, 404, 422, 500, 501) and (adaptation := logprobs_adaptation(blame, request.sent)):
        return Classification("adapt", adaptation=adaptation)
    template_failed = status == 500 and "system role not supported" in said
    if status not in (400, 404, 422) and not template_failed:
        return None
    no_schema = request.constrained and _NO_SCHEMA.search(said)
    unknown_model = codes & _BAD_MODEL_CODES or "1211" in codes or _BAD_MODEL.search(said)
    may_adapt = not unknown_model and (not no_schema or "requested parameters" in said)
    if may_adapt and (adaptation := adaptation_for(blame, request.sent)):
        return Classification("adapt", adaptation=adaptation)
    if no_schema:
        return Classification("model", NO_SCHEMA)
    return Classification("model", BAD_MODEL) if unknown_model else None


def _by_status(status: int) -> Classification:
    if 300 <= status < 400:
        return Classification(
            "model", "Redirects are not followed. Set the endpoint's base_url to the new address."
        )
    if status in (403, 407, 451):
        return Classification("model", "This key, or this network, may not use the model.")
    if status in (404, 405, 410, 501):
        return Classification("model", BAD_MODEL)
    return Classification("transient" if status in (408, 409, 425, 499) or status >= 500 else "request")
