"""Each dialect's batch API."""

from core.endpoints import Dialect
from providers.batches.anthropic import AnthropicBatches
from providers.batches.base import BatchApi
from providers.batches.gemini import GeminiBatches
from providers.batches.openai import OpenAiBatches

BATCH_APIS: dict[Dialect, type[BatchApi]] = {
    "openai": OpenAiBatches,
    "responses": OpenAiBatches,
    "anthropic": AnthropicBatches,
    "gemini": GeminiBatches,
}
