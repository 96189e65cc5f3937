"""The games that Play offers: those of every installed suite, with their lengths and options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import structlog

from api.pages.forms.options import set_options
from api.pages.forms.refusals import FieldError
from core.schemas.invitations import InvitationSpec
from items.suites.base import Game
from items.suites.invitation_request import InvitationRequest
from items.suites.options import Option, suite_options, write_value
from items.suites.registry import installed
from services.play.forms import played_form
from services.service import Service
from store.plays.duration import play_minutes

log = structlog.get_logger()

_OFFERED = sorted(
    (game for suite in installed().newest for game in suite.games()), key=lambda game: game.place
)
GAMES = {game.name: game for game in _OFFERED}
DEFAULT_GAME = _OFFERED[0].name
# An option that has the name of another control of these forms is left to the route.
_TAKEN = ("game", "name", *InvitationSpec.model_fields)


@dataclass(frozen=True, slots=True)
class Offer:
    game: Game
    minutes: int | None  # None if its form cannot be played
    options: list[Option]  # each with the default that this game has


def offers(service: Service) -> list[Offer]:
    return [Offer(game, _minutes(service, game), _options(game)) for game in _OFFERED]


def chosen_form(posted: Mapping[str, str], **more: Any) -> InvitationRequest:
    """The posted game's form, with the options that were filled in."""
    if (game := GAMES.get(posted.get("game", ""))) is None:
        raise FieldError("game", f"Choose one of the games: {', '.join(GAMES)}.")
    body = game.form.model_dump(exclude_unset=True)
    offered = {option: suites for option, suites in suite_options().items() if option.path not in _TAKEN}
    set_options(body, posted, offered, game.form.suite)
    return InvitationRequest.model_validate(body | more)


def _minutes(service: Service, game: Game) -> int | None:
    try:
        form, _ = played_form(service.engine, game.form)
        with service.engine.connect() as connection:
            return play_minutes(connection, form)
    except Exception as error:  # one plug-in's game must not take the others off the page
        log.warning("A game's form could not be built", game=game.name, cause=repr(error))
        return None


def _options(game: Game) -> list[Option]:
    own = game.form.options
    defaults = installed().get(game.form.suite).play_defaults(own) | own

    def with_default(option: Option) -> Option:
        group, _, name = option.path.rpartition(".")
        value = ((defaults.get(group) or {}) if group else defaults).get(name)
        return option if value is None else replace(option, default=write_value(value))

    return [
        with_default(option)
        for option, suites in suite_options().items()
        if game.form.suite in suites and option.path not in _TAKEN
    ]
