"""Suites, built in and uploaded."""

from typing import Any

from pydantic import BaseModel, Field

from core.schemas.files import ItemsReading
from core.schemas.forecast import Forecast


class Suite(BaseModel):
    name: str = Field(examples=["battery"])
    version: int = Field(description="The newest. Earlier ones stay runnable.", examples=[1])
    built_in: bool
    description: str
    items: int = Field(description="In the standard form.", examples=[524])
    domains: dict[str, int] = Field(description="Items, by domain.", examples=[{"T1": 98, "T2": 90}])
    form_hash: str
    options: dict[str, Any] = Field(description="The JSON Schema of the fields that it adds to a job.")


class SuiteUpload(Suite):
    unchanged: bool = Field(
        description="Whether the newest version has these items already. Then none is made."
    )
    reading: ItemsReading
    estimate: Forecast | None = Field(None, description="Of the `job` that came with a dry run.")
