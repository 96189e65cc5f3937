"""Shapes that many routes share."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from core.spelling import is_printable

T = TypeVar("T")

MAX_NAME_LENGTH = 200


class Request(BaseModel):
    """A body in which an unknown field is a mistake."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class OpenToMetrics(BaseModel):
    """Keeps the metrics that are declared in `scoring.metrics` and have no field here."""

    model_config = ConfigDict(extra="allow")


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="The `cursor` of the next page; null on the last.", examples=[None])


class Problem(BaseModel):
    """RFC 9457 problem details."""

    type: str = "about:blank"
    title: str = Field(examples=["Unprocessable Content"])
    status: int = Field(examples=[422])
    detail: str = Field(examples=["Unknown suite 'batery'. The suites are: battery, curves."])
    cause: str | None = Field(None, description="Of a file's refusal: `detail` without its fixes.")
    fixes: list[dict[str, Any]] = Field(
        [], description="Alternatives, each with the `options` to add and `when` it is right."
    )


def _printable(text: str) -> str:
    if not is_printable(text) or text != text.strip():
        raise ValueError("must have no control characters, and no space at either end")
    return text


def storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("must have no NUL character")
    return text


Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME_LENGTH), AfterValidator(_printable)]
LongText = Annotated[str, Field(min_length=1, max_length=20_000), AfterValidator(storable)]
