"""Writing calls, with their prompts and pictures stored once, and reading them back as turns."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, select, text
from sqlalchemy.dialects.postgresql import insert

from core.conversation import JUDGEMENT, Turn
from store.database import as_json
from store.tables.trials import calls, pictures
from store.text import escape
from store.trials.tokens import pack_tokens, unpack_tokens
from store.work.messages import Answered, Unanswered

_MAX_REMEMBERED = 50_000
_MAX_TOKENS = 2**31 - 1

_INSERT_TEXTS = text("""
    INSERT INTO texts (hash, body)
    SELECT * FROM json_to_recordset(CAST(:rows AS json)) AS x(hash uuid, body text)
    ON CONFLICT DO NOTHING
""")

_CALL_TYPES = """
    trial_id bigint, seq int, role text, step text, reminder boolean, prompt uuid, parameters uuid,
    messages int, picture text, replayed text, reply text, reasoning text, finish text, raw_finish text,
    reported_model text, read_as text, input_tokens int, output_tokens int, reasoning_tokens int,
    cached_tokens int, latency_ms int, cost_nanos bigint, follows int, tokens text"""
_FAILURE_TYPES = """
    trial_id bigint, seq int, role text, kind text, http_status int, message text, reply text, latency_ms int,
    cost_nanos bigint"""


def _insert_from_json(table: str, types: str) -> Any:
    names = ", ".join(column.split()[0] for column in types.split(","))
    return text(
        f"INSERT INTO {table} ({names}) SELECT * FROM json_to_recordset(CAST(:rows AS json)) AS x({types})"
    )


_INSERT_CALLS = _insert_from_json("calls", _CALL_TYPES)
_INSERT_FAILURES = _insert_from_json("failed_calls", _FAILURE_TYPES)


class CallWriter:
    """Gathers the calls of one transaction.

    `stored` holds hashes known to be in the database, to save sending their bodies again. Call
    `committed` once the transaction has gone through.
    """

    def __init__(self, stored: set[str]) -> None:
        self._stored = stored
        self._texts: dict[str, str] = {}
        self._pictures: dict[str, bytes] = {}
        self._calls: list[dict[str, Any]] = []
        self._failures: list[dict[str, Any]] = []
        self._last_sent: tuple[dict[str, Any], str] | None = None

    def add_reply(
        self, trial_id: int, earlier: Sequence[Turn], call: Answered, cost_nanos: int | None
    ) -> str:
        """Returns the hash of the parameters that were sent."""
        ask, reply, usage = call.ask, call.reply, call.reply.usage
        prompt = ask.messages[-1]
        parameters = self._parameters(reply.sent)
        row = {
            "trial_id": trial_id,
            "seq": len(earlier),
            "role": ask.role,
            "step": ask.step,
            "reminder": ask.reminder,
            "prompt": self._text(prompt.text),
            "parameters": parameters,
            "messages": len(ask.messages),
            "reply": escape(reply.text),
            "reasoning": escape(reply.reasoning),
            "finish": reply.finish,
            "raw_finish": escape(reply.raw_finish),
            "reported_model": escape(reply.reported_model),
            "read_as": escape(call.turn.read_as),
            "latency_ms": call.latency_ms,
            "cost_nanos": cost_nanos,
        }
        if call.turn.tokens:
            row["tokens"] = pack_tokens(call.turn.tokens, reply.text)
        if ask.follows is None:
            last_reply = next((turn.text for turn in reversed(earlier) if turn.role == ask.role), None)
        else:
            row["follows"] = seq = _seq_followed(ask.follows, earlier)
            last_reply = earlier[seq].text if seq >= 0 else None
        if len(ask.messages) > 1 and last_reply not in (None, ask.messages[-2].text):
            row["replayed"] = escape(ask.messages[-2].text)
        if prompt.picture:
            row["picture"] = picture_hash = prompt.picture.hash
            if picture_hash not in self._stored:
                self._pictures[picture_hash] = prompt.picture.png
        if usage:
            row["input_tokens"] = min(usage.input, _MAX_TOKENS)
            row["output_tokens"] = min(usage.output, _MAX_TOKENS)
            row["reasoning_tokens"] = min(usage.reasoning, _MAX_TOKENS)
            row["cached_tokens"] = min(usage.cached, _MAX_TOKENS)
        self._calls.append(row)
        return parameters

    def add_failure(
        self,
        trial_id: int,
        seq: int,
        call: Answered | Unanswered,
        cost_nanos: int | None,
        *,
        outdated: bool = False,
    ) -> None:
        row: dict[str, Any] = {
            "trial_id": trial_id,
            "seq": seq,
            "role": call.ask.role,
            "latency_ms": call.latency_ms,
        }
        if isinstance(call, Answered):
            since = "an upgrade had changed its question" if outdated else "this worker's lease had passed on"
            message = f"The reply came after {since}, so it is kept but not scored."
            row |= {"kind": "late", "message": message, "reply": escape(call.reply.text)}
        else:
            row |= {
                "kind": call.error.kind,
                "http_status": call.error.status,
                "message": escape(str(call.error)),
            }
        self._failures.append(row | {"cost_nanos": cost_nanos})

    def write(self, connection: Connection) -> None:
        # Shared rows go in by hash order, so that two writers cannot deadlock.
        if self._texts:
            rows = [{"hash": key, "body": escape(body)} for key, body in sorted(self._texts.items())]
            connection.execute(_INSERT_TEXTS, {"rows": as_json(rows)})
        if self._pictures:
            drawn = [{"hash": key, "png": png} for key, png in sorted(self._pictures.items())]
            connection.execute(insert(pictures).on_conflict_do_nothing(), drawn)
        if self._calls:
            connection.execute(_INSERT_CALLS, {"rows": as_json(self._calls)})
        if self._failures:
            connection.execute(_INSERT_FAILURES, {"rows": as_json(self._failures)})

    def committed(self) -> None:
        if len(self._stored) > _MAX_REMEMBERED:
            self._stored.clear()
        self._stored.update(self._texts, self._pictures)

    def _text(self, body: str) -> str:
        key = hashlib.sha256(body.encode(errors="surrogatepass")).hexdigest()[:32]
        if key not in self._stored:
            self._texts[key] = body
        return key

    def _parameters(self, sent: dict[str, Any]) -> str:
        if self._last_sent is None or self._last_sent[0] != sent:
            self._last_sent = sent, self._text(json.dumps(sent, sort_keys=True))
        return self._last_sent[1]


def _seq_followed(index: int, earlier: Sequence[Turn]) -> int:
    """A protocol counts turns without the judge's, which `retry` can leave in the middle."""
    return [seq for seq, turn in enumerate(earlier) if turn.step != JUDGEMENT][index] if index >= 0 else -1


def load_turns(connection: Connection, trial_ids: Iterable[int]) -> dict[int, list[Turn]]:
    turns: dict[int, list[Turn]] = defaultdict(list)
    if wanted := list(trial_ids):
        rows = connection.execute(
            select(*calls.c["trial_id", "step", "reply", "finish", "read_as", "reminder", "role", "tokens"])
            .where(text("trial_id = ANY(:ids)").bindparams(ids=wanted))
            .order_by(calls.c.trial_id, calls.c.seq)
        )
        for trial_id, step, reply, finish, read_as, reminder, role, packed in rows:
            tokens = unpack_tokens(packed, reply) if packed else ()
            turns[trial_id].append(Turn(step, reply, finish, read_as, reminder, role, tokens))
    return turns


def count_replies(turns: Iterable[Turn]) -> int:
    return sum(map(is_counted, turns))


def is_counted(turn: Turn) -> bool:
    """Whether the entrant's format health rests on it. Further signals must not move that."""
    return turn.role == "entrant" and turn.step not in ("p_true", "sample")
