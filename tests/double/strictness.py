"""The 400s with which providers answer a request that they will not take."""

from tests.double.behaviour import Behaviour
from tests.double.envelopes import Outgoing, error
from tests.double.incoming import Incoming

_ANTHROPIC_VERSIONS = ("2023-06-01", "2026-10-21")
_GEMINI_FIELDS = {"contents", "systemInstruction", "generationConfig", "safetySettings"}
_GEMINI_CONFIG = {"temperature", "topP", "topK", "seed", "maxOutputTokens", "thinkingConfig"} | {
    "responseMimeType",
    "responseJsonSchema",
    "responseLogprobs",
    "logprobs",
}
# By provider; None for all others.
_WORDS: dict[str, dict[str | None, str]] = {
    "temperature": {
        None: "Unsupported value: 'temperature' does not support 0 with this model.",
        "anthropic": "`temperature` is deprecated for this model.",
    },
    "top_p": {
        None: "Unsupported parameter: 'top_p' is not supported with this model.",
        "anthropic": "`temperature` and `top_p` cannot both be specified for this model.",
    },
    "seed": {None: "Unrecognized request argument supplied: seed"},
    "effort": {
        None: "Unsupported value: 'reasoning_effort' does not support this value with this model.",
        "anthropic": "This model does not support the effort parameter.",
        "google": "Thinking level is not supported for this model.",
        "ollama": '"MODEL" does not support thinking',
    },
    "system": {
        None: "Unsupported value: 'messages[0].role' does not support 'system' with this model.",
        "google": "Developer instruction is not enabled for models/MODEL",
        "vllm": "System role not supported",
    },
    "schema": {
        None: "Invalid parameter: 'response_format' of type 'json_schema' is not supported with this model.",
        "anthropic": "'MODEL' does not support output format.",
        "google": "JSON mode is not enabled for models/MODEL",
        "deepseek": "This response_format type is unavailable now",
    },
    "logprobs": {
        None: "Unsupported parameter: 'logprobs' is not supported with this model.",
        "openai": "You are not allowed to request logprobs from this model",
        "google": "Logprobs is not enabled for models/MODEL",
        "deepseek": "MODEL does not support the parameter `logprobs`",
        "openrouter": "No endpoints found that can handle the requested parameters.",
    },
    "top_logprobs": {
        None: "Invalid value for 'top_logprobs': must be less than or equal to MOST.",
        "google": "It has a logprobs value of TOP but the supported range is from 0 (inclusive) to "
        "BEYOND (exclusive).",
        "alibaba": "Range of top_logprobs should be [0, MOST]",
        "vllm": "Requested sample logprobs of TOP, which is greater than max allowed: MOST",
        "ollama": "top_logprobs must be between 0 and MOST",
    },
    "max_tokens": {
        None: "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead."
    },
    "max_completion_tokens": {None: "Unrecognized request argument supplied: max_completion_tokens"},
    "chat": {None: "This model is only supported in v1/responses and not in v1/chat/completions."},
    "thinking_unstreamed": {None: "parameter.enable_thinking must be set to false for non-streaming calls"},
    "stream": {None: "Your organization must be verified to stream this model."},
    "cache_marks": {None: "Unrecognized request argument supplied: prompt_cache_options or cache_control"},
    "picture": {
        None: "Invalid content type. image_url is only supported by certain models.",
        "google": "Image input modality is not enabled for models/MODEL",
        "deepseek": "Failed to deserialize the JSON body: unknown variant `image_url`, expected `text`",
        "openrouter": "No endpoints found that support image input",
        "vllm": "MODEL is not a multimodal model",
        "llamacpp": "image input is not supported - hint: you may need to provide the mmproj",
    },
    "cap": {
        None: "max_tokens is too large: CAP. This model supports at most MOST completion tokens.",
        "anthropic": "max_tokens: CAP > MOST, which is the maximum allowed number of output tokens for MODEL",
        "google": "It has a maxOutputTokens value of CAP but the supported range is from 1 (inclusive) to "
        "BEYOND (exclusive).",
        "deepseek": "Invalid max_tokens value, the valid range of max_tokens is [1, MOST]",
        "alibaba": "Range of max_tokens should be [1, MOST]",
    },
    "context": {
        None: "This model's maximum context length is MOST tokens. However, you requested TOTAL tokens "
        "(INPUT in the messages, CAP in the completion).",
        "anthropic": "input length and `max_tokens` exceed context limit: INPUT + CAP > MOST",
        "vllm": "'max_tokens' or 'max_completion_tokens' is too large: CAP. This model's maximum context "
        "length is MOST tokens and your request has INPUT input tokens (CAP > MOST - INPUT).",
    },
}
_STATUSES = {("chat", "openai"): 404, ("picture", "openrouter"): 404, ("picture", "llamacpp"): 500} | {
    ("logprobs", "openai"): 403,
    ("logprobs", "openrouter"): 404,
}


def rejection(call: Incoming, behaviour: Behaviour) -> Outgoing | None:
    if call.dialect in ("anthropic", "gemini") and (message := _malformed(call)):
        return error(call, 400, message)
    for parameter in behaviour.rejects:
        if _holds(call, parameter):
            return _rejected(call, parameter)
    if call.effort and behaviour.efforts is not None and call.effort not in behaviour.efforts:
        return _rejected(call, "effort")
    if call.body.get("temperature", 0) > behaviour.max_temperature:
        return _rejected(call, "temperature")
    if call.pictures and not behaviour.vision:
        return _rejected(call, "picture")
    if (call.top_logprobs or 0) > behaviour.max_top_logprobs:
        return _rejected(call, "top_logprobs", behaviour.max_top_logprobs)
    if behaviour.max_cap and (call.cap or 0) > behaviour.max_cap:
        return _rejected(call, "cap", behaviour.max_cap)
    if behaviour.context and (call.cap or 0) + call.input_tokens > behaviour.context:
        return _rejected(call, "context", behaviour.context)
    return None


def _holds(call: Incoming, parameter: str) -> bool:
    fields = call.body.get("generationConfig", call.body)
    special = {
        "effort": call.effort,
        "system": call.system,
        "schema": call.commands,
        "logprobs": call.top_logprobs is not None,
        "chat": call.dialect == "chat",
        "top_p": "top_p" in fields or "topP" in fields,
        "thinking_unstreamed": fields.get("enable_thinking", True) and not call.streams,
        "stream": call.streams,
        "cache_marks": call.cache_marks or "prompt_cache_options" in fields,
    }
    return bool(special.get(parameter, parameter in fields))


def _rejected(call: Incoming, cause: str, most: int = 0) -> Outgoing:
    message = _WORDS[cause].get(call.provider, _WORDS[cause][None])
    if cause == "context" and call.provider == "vllm" and call.cap > most:
        message = "max_tokens=CAP cannot be greater than max_model_len=max_total_tokens=MOST."
    figures = {"CAP": call.cap, "MOST": most, "BEYOND": most + 1, "INPUT": call.input_tokens}
    for name, value in (
        figures
        | {"TOTAL": (call.cap or 0) + call.input_tokens, "MODEL": call.model, "TOP": call.top_logprobs}
    ).items():
        message = message.replace(name, str(value))
    blamed = {"param": cause} if call.provider == "openai" and cause in call.body else {}
    return error(call, _STATUSES.get((cause, call.provider), 400), message, **blamed)


def _malformed(call: Incoming) -> str | None:
    if any(not text.strip() for _, text in call.turns):
        return "messages: text content blocks must be non-empty"
    if call.turns[-1][0] != "user":
        return "The conversation must end with a user message."
    if call.dialect == "gemini":
        unknown = (
            set(call.body) - _GEMINI_FIELDS or set(call.body.get("generationConfig", ())) - _GEMINI_CONFIG
        )
        return f'Invalid JSON payload received. Unknown name "{min(unknown)}".' if unknown else None
    if call.version not in _ANTHROPIC_VERSIONS:
        return "anthropic-version: header is required"
    thinking = call.body.get("thinking", {})
    if "temperature" in call.body and call.version == "2026-10-21":
        return _WORDS["temperature"]["anthropic"]
    if call.body.get("temperature", 1) != 1 and thinking.get("type") in ("enabled", "adaptive"):
        return "`temperature` may only be set to 1 when thinking is enabled."
    if "budget_tokens" in thinking and not 1024 <= thinking["budget_tokens"] < call.cap:
        return "`max_tokens` must be greater than `thinking.budget_tokens`, which must be at least 1024."
    return None
