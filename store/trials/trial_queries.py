"""Reading trials and their transcripts."""

import json
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, Row, func, select

from core.conversation import CallRole, joined_system
from core.errors import NotFoundError
from core.item import Item
from core.schemas.common import Page
from core.schemas.results import (
    FailedCall,
    SentMessage,
    StoredCall,
    StoredToken,
    Transcript,
    Trial,
    TrialFilter,
)
from items.judging.judgement import answer_hash
from items.signals.text_tokens import UNKNOWN
from store.jobs.lifecycle import no_such_job
from store.jobs.setup import role_models
from store.money import to_usd
from store.paging import cut_page, read_cursor
from store.plays.secrecy import refuse_unfinished_play
from store.tables.forms import items
from store.tables.jobs import entrants, jobs
from store.tables.trials import calls, failed_calls, pictures, texts, trials
from store.trials.marks import marks_before, stored_judgements
from store.trials.outcomes import FLAGS, entrant_infos
from store.trials.tokens import unpack_tokens
from store.trials.trial_filters import STATUS, UNREADABLE, conditions

_TRIALS = (
    select(
        *trials.c["id", "entrant_id", "position", "repeat", "variant", "phase", "answer", "correct"],
        *trials.c[
            "keep", "bet", "confidence", "rating", "path", "details", "error", "marked_by", "mark_reason"
        ],
        *trials.c["signals", "missing_signals"],
        *FLAGS.values(),
        *items.c["domain", "kind", "level", "key"],
        items.c.name.label("item"),
        entrants.c.label,
        STATUS.label("status"),
        func.coalesce(trials.c.reminded, 0).label("reminded"),
        UNREADABLE.label("unreadable"),
    )
    .join_from(trials, items)
    .join(entrants)
)


def list_trials(
    connection: Connection, job_id: str, wanted: TrialFilter, *, limit: int = 100, cursor: str | None = None
) -> Page[Trial]:
    members = entrant_infos(connection, job_id)
    if not members:
        raise no_such_job(job_id)
    refuse_unfinished_play(connection, job_id)
    query = _TRIALS.where(*conditions(job_id, wanted))
    first_entrant, after = read_cursor(cursor, 2) if cursor else (0, -1)
    rows: list[Row[Any]] = []
    # An entrant at a time, so that each query walks one stretch of one index and stops early.
    for entrant_id in sorted(members):
        if (
            entrant_id >= first_entrant
            and wanted.label in (None, members[entrant_id].label)
            and len(rows) <= limit
        ):
            stretch = query.where(trials.c.entrant_id == entrant_id)
            if entrant_id == first_entrant:
                stretch = stretch.where(trials.c.position > min(after, 2**31 - 1))
            rows += connection.execute(stretch.order_by(trials.c.position).limit(limit + 1 - len(rows)))
    page, following = cut_page(rows, limit, lambda row: [row.entrant_id, row.position])
    return Page(items=[Trial(**_trial(row)) for row in page], next=following)


def count_trials(connection: Connection, job_id: str, wanted: TrialFilter) -> int:
    members = entrant_infos(connection, job_id)
    chosen = [key for key, each in members.items() if wanted.label in (None, each.label)]
    query = select(func.count()).join_from(trials, items).where(trials.c.entrant_id.in_(chosen))
    return connection.execute(query.where(*conditions(job_id, wanted))).scalar_one()


def get_transcript(connection: Connection, job_id: str, trial_id: int) -> Transcript:
    refuse_unfinished_play(connection, job_id)
    row = connection.execute(
        _TRIALS.add_columns(items.c.body, items.c.hash, *entrants.c["system", "model", "penalty"])
        .add_columns(jobs.c.replies_deleted_at)
        .join(jobs)
        .where(trials.c.id == trial_id, jobs.c.id == job_id)
    ).first()
    if row is None:
        raise NotFoundError(f"Job {job_id!r} has no trial {trial_id}.")
    item = Item.from_json(row.body)
    note = None
    if row.replies_deleted_at:
        note = (
            f"The replies are gone: the retention setting removed them on {row.replies_deleted_at:%Y-%m-%d}."
        )
    elif item.source == "imported":
        note = "This result was imported, so there is no question and no reply to show."
    failed = connection.execute(
        select(failed_calls).where(failed_calls.c.trial_id == trial_id).order_by(failed_calls.c.id)
    )
    models: dict[CallRole, str] = {"entrant": row.model, **role_models(connection, job_id)}
    shared = [answer_hash(item, row.answer or "")] if row.marked_by == "judge" else []
    judgements = stored_judgements(connection, job_id, shared).values()
    return Transcript(
        **_trial(row),
        question=item.question,
        options=[] if item.source == "imported" else list(item.options),
        hint=item.hint,
        source=item.source,
        item_hash=row.hash,
        penalty=row.penalty,
        calls=_calls(connection, trial_id, item, joined_system(row.system, item.system), models),
        failed_calls=[FailedCall(**_call(each, models)) for each in failed],
        judged_in=next((each.trial_id for each in judgements), None),
        earlier_marks=marks_before(connection, trial_id),
        note=note,
    )


def get_picture(connection: Connection, picture_hash: str) -> bytes:
    png: bytes | None = connection.scalar(select(pictures.c.png).where(pictures.c.hash == picture_hash))
    if png is None:
        raise NotFoundError("There is no picture with that hash.")
    return png


def _trial(row: Row[Any]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in Trial.model_fields} | {"key": row.key or None}


def _call(row: Row[Any], models: dict[CallRole, str]) -> dict[str, Any]:
    return row._asdict() | {
        "usd": None if row.cost_nanos is None else to_usd(row.cost_nanos),
        "at": row.created_at,
        "model": row.model or models[row.role],
    }


def _calls(
    connection: Connection, trial_id: int, item: Item, system: str | None, models: dict[CallRole, str]
) -> list[StoredCall]:
    prompts, parameters = texts.alias(), texts.alias()
    rows = connection.execute(
        select(calls, prompts.c.body.label("prompt_text"), parameters.c.body.label("parameters_text"))
        .join_from(calls, prompts, prompts.c.hash == calls.c.prompt)
        .join(parameters, parameters.c.hash == calls.c.parameters)
        .where(calls.c.trial_id == trial_id)
        .order_by(calls.c.seq)
    ).all()
    by_seq = {row.seq: row for row in rows}
    conversations: dict[int, list[SentMessage]] = {}  # each call's, up to its own prompt
    last_in_role: dict[str, int] = {}
    stored = []
    for row in rows:
        # Unless a call says where it branches, each role has one conversation.
        followed = by_seq.get(last_in_role.get(row.role, -1) if row.follows is None else row.follows)
        if followed:
            replayed = followed.reply if row.replayed is None else row.replayed
            earlier = [*conversations[followed.seq], SentMessage(role="assistant", text=replayed)]
        else:
            earlier = [
                SentMessage(role=role, text=text) for role, text in item.messages if row.role == "entrant"
            ]
        conversations[row.seq] = [
            *earlier,
            SentMessage(role="user", text=row.prompt_text, picture=row.picture),
        ]
        last_in_role[row.role] = row.seq
        opening = [SentMessage(role="system", text=system)] if system and row.role == "entrant" else []
        tokens = unpack_tokens(row.tokens, row.reply) if row.tokens else ()
        rebuilt = {
            "follows": followed.seq if followed and row.messages > 1 else None,
            "messages": opening + conversations[row.seq][-row.messages :],
            "parameters": json.loads(row.parameters_text),
            "tokens": [StoredToken(**asdict(each)) for each in tokens if each.logprob != UNKNOWN],
            "earlier_readings": row.earlier_readings or [],
        }
        stored.append(StoredCall(**_call(row, models) | rebuilt))
    return stored
