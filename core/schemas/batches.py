"""A job's batches at the providers."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel, Field

# `submitting` lasts until the provider is known to have it. A `refused` one was not run, and cost nothing.
BatchState = Literal["sealed", "submitting", "running", "collecting", "closed", "refused"]


class Batch(BaseModel):
    label: str
    state: BatchState
    requests: int
    answered: int = Field(description="As the provider last said. Some say so only at the end.")
    provider_id: str | None
    provider_state: str | None
    submitted_at: datetime | None
    expires_at: datetime | None = Field(description="What is not answered by then is sent again.")
    error: str | None = Field(description="Why it was refused, or why its last step failed.")
