"""The page of a play: its current step, or its result once it has ended."""

from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from sqlalchemy import Connection

from api.admission.hand_off import hand_off
from api.admission.request_queues import RESULTS
from api.dependencies import CurrentService
from api.pages.addresses import url
from api.pages.play.players import OwnPlay, play_page, player_of
from api.pages.play.result import result_of
from api.pages.play.step import lay_out
from api.pages.rendering import for_one_view, redirect
from api.pages.suites.base import pages_of
from core.errors import InvalidInputError
from items.suites.registry import suite_of
from services.service import Service
from store.plays import games, invitations, replies
from store.plays.collected import plays_in_browser
from store.plays.games import Play

router = APIRouter(prefix="/play/{job_id}")

Place = Annotated[int, Form(ge=0, lt=2**15)]


@router.get("")
def show(request: Request, service: CurrentService, play: OwnPlay, late: bool = False) -> Response:
    return _present(request, service, play.job_id, late=late)


@router.post("")
def reply(
    request: Request,
    service: CurrentService,
    play: OwnPlay,
    position: Place,
    step: Place,
    reply: Annotated[str, Form()] = "",
) -> Response:
    try:
        with service.engine.begin() as connection:
            fate = replies.store_reply(
                connection,
                play.job_id,
                player_of(request),
                (position, step),
                reply,
                service.settings.stack_scope,
            )
    except InvalidInputError as error:
        return _present(request, service, play.job_id, typed=reply, refused=str(error))
    if fate == "ended":
        service.wake_workers()
    return redirect(url("play", play.job_id, late=fate == "late" or None))


@router.post("/finish")
def finish_early(request: Request, service: CurrentService, play: OwnPlay) -> Response:
    with service.engine.begin() as connection:
        games.end_early(connection, play.job_id, player_of(request), service.settings.stack_scope)
    service.wake_workers()
    return redirect(url("play", play.job_id))


def _is_repeat(connection: Connection, play: Play, player: str) -> bool:
    if play.invitation_id is None or not play.done:
        return False
    tag = invitations.get_invitation(connection, play.invitation_id).tag
    return not plays_in_browser(connection, tag, player)[play.job_id]


def _present(
    request: Request, service: Service, job_id: str, *, late: bool = False, typed: str = "", refused: str = ""
) -> Response:
    # One snapshot, since another tab may be answering meanwhile.
    with service.engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        play = games.get_play(connection, job_id, player_of(request))
        question = replies.next_question(connection, play) if play.unfinished else None
        repeat = question is None and _is_repeat(connection, play, player_of(request))
    if question is None:
        hand_off(request, RESULTS)
        return play_page(request, "result", play=play, result=result_of(service, play), repeat=repeat)
    step = play_page(
        request,
        "step",
        status=422 if refused else 200,
        play=play,
        shown=lay_out(question, pages_of(suite_of(play))),
        late=late,
        typed=typed,
        refused=refused,
        max_length=replies.MAX_REPLY_LENGTH,
    )
    return for_one_view(step) if refused else step
