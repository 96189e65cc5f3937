"""Invitations to play, and the human baseline that they collect."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from core.estimate import Estimate
from core.schemas.common import Name, Request
from core.schemas.jobs import FormInfo

MAX_PLAYS = 1000
MAX_DAYS = 365

InvitationState = Literal["open", "full", "expired", "revoked"]


class PlayedForm(Request):
    """The items that a person is given. Each field means what it does in a job.

    The suite's own options are extra fields.
    """

    model_config = ConfigDict(extra="allow")

    suite: Name = Field(description="`curves`, `battery` or an uploaded suite.")
    suite_version: int | None = Field(default=None, ge=1, lt=2**31, description="The newest unless given.")
    seed: int = Field(default=0, ge=0, lt=2**53, description="0 is the standard form.")
    domains: list[Name] | None = Field(default=None, min_length=1, max_length=500)
    items_per_domain: int | None = Field(
        default=None, ge=1, le=1_000_000, description="A short form. The short battery has 6."
    )

    @property
    def options(self) -> dict[str, Any]:
        """The suite's own that were given."""
        return self.model_dump(mode="json", exclude_unset=True, exclude=set(InvitationSpec.model_fields))


class InvitationSpec(PlayedForm):
    max_plays: int = Field(default=1, ge=1, le=MAX_PLAYS, description="How many plays may be begun.")
    days: float = Field(default=14, gt=0, le=MAX_DAYS, description="Until it expires.")
    tag: Name | None = Field(
        default=None, description="Its id unless given. Invitations with one tag feed one baseline."
    )
    show_models: bool = Field(default=True, description="Show players the models' results beside theirs.")


class Invitation(BaseModel):
    id: str = Field(examples=["inv_7tq2m9x4c0d8k3rb"])
    state: InvitationState
    tag: str = Field(examples=["spring-study"])
    form: FormInfo
    options: dict[str, Any] = Field(
        description="The suite's options. A job needs the same to meet this form.",
        examples=[{"max_level": 4}],
    )
    minutes: int = Field(description="What a play should take, by the form's length.", examples=[40])
    plays: int = Field(description="Begun, whether or not finished.", examples=[12])
    max_plays: int = Field(examples=[30])
    show_models: bool
    key_id: str | None = Field(description="The key that made it; null for the admin key.")
    created_at: datetime
    expires_at: datetime
    revoked_at: datetime | None


class NewInvitation(Invitation):
    url: str = Field(description="The link to hand out. Shown this once: only its hash is stored.")


class BaselinePerson(BaseModel):
    job: str
    label: str = Field(examples=["human/Ada"])
    partial: bool = Field(description="Whether the play ended early. If so it is in no mean.")
    trials: int
    metrics: dict[str, Estimate]


class BaselineMean(Estimate):
    """The mean over people, with an interval that takes each person as one observation."""

    people: int = Field(description="Those who finished, and for whom the metric is defined.")


class HumanBaseline(BaseModel):
    tag: str
    form: FormInfo
    finished: int
    partial: int
    unscored: int = Field(description="Plays that are unfinished, or whose scores are on their way.")
    means: dict[str, BaselineMean]
    people: list[BaselinePerson] = Field(
        description="Each one's first play, in the order in which they began."
    )
    repeats: list[BaselinePerson] = Field(
        description="Further plays in one browser, under the same name or none. They are in no count, mean "
        "or export of the baseline."
    )
