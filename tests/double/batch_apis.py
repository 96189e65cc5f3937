"""The batch APIs of OpenAI, Anthropic and Gemini, as they are on the wire."""

import asyncio
import email
import email.policy
import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import orjson
from aiohttp import web

from tests.double.batches import Batches, HeldBatch, Stage
from tests.double.envelopes import Outgoing, error
from tests.double.incoming import Incoming, read_request

_PAGE = 2  # so that a search has to turn pages
_DAY = 86_400
_RPC_CODES = {400: 3, 403: 7, 404: 5, 429: 8, 503: 14}
_ANTHROPIC_KEY = re.compile(r"[A-Za-z0-9_-]{1,64}")
_QUEUE_FULL = "Enqueued token limit reached. Try again once some batches have been completed."


class BatchApis:
    def __init__(self, batches: Batches, key: Callable[[], str | None]) -> None:
        self._batches, self._key = batches, key
        routes = {
            r"POST /v1/files": self._upload,
            r"GET /v1/files/(\w+)-(output|errors)/content": self._openai_results,
            r"POST /v1/batches": self._openai_create,
            r"GET /v1/(messages/)?batches": self._list,
            r"GET /v1(?:beta)?/(?:messages/)?batches/(\w+)": self._get,
            r"POST /v1(?:beta)?/(?:messages/)?batches/(\w+)[/:]cancel": self._cancel,
            r"POST /v1/messages/batches": self._anthropic_create,
            r"GET /v1/messages/batches/(\w+)/results": self._anthropic_results,
            r"POST /v1beta/models/([^/]+):batchGenerateContent": self._gemini_create,
            r"GET /v1beta/batches": self._gemini_list,
            r"GET /v1beta/files/(\w+):download": self._gemini_results,
        }
        self._routes = {re.compile(pattern): handler for pattern, handler in routes.items()}

    async def handle(self, request: web.BaseRequest, raw: bytes) -> web.StreamResponse | None:
        """None if the path is not one of theirs."""
        for pattern, handler in self._routes.items():
            if found := pattern.fullmatch(f"{request.method} {request.path}"):
                key, sent = (
                    self._key(),
                    map(request.headers.get, ("x-api-key", "x-goog-api-key", "authorization")),
                )
                if key and not {key, f"Bearer {key}"} & set(sent):
                    return _refusal(401, "Incorrect API key provided.")
                try:
                    return await handler(request, raw, *found.groups())
                except KeyError as missing:
                    return _refusal(404 if request.method == "GET" else 400, f"There is no {missing}.")
                except (ValueError, TypeError) as cause:
                    return _refusal(400, f"Malformed request: {cause!r}")
        return None

    async def _pass(self, stage: Stage, model: str) -> None:
        self._batches.waiting.append(model)
        try:
            while self._batches.behaviour.holds.get(model) == stage:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
        finally:
            self._batches.waiting.remove(model)

    async def _create(
        self, request: web.BaseRequest, provider: str, label: str | None, rows: list, fields: dict
    ) -> web.StreamResponse:
        if any(call.streams for _, call in rows) or len({call.model for _, call in rows}) > 1:
            raise ValueError("a batch takes one model, and no stream")
        await self._pass("before_create", model := rows[0][1].model)
        fate = self._batches.next_fate(model)
        if fate == "queue_full" and provider != "openai":
            return _json(error(rows[0][1], 429, _QUEUE_FULL))
        if fate != "drop":
            batch = self._batches.add(provider, label, rows, "fail" if fate == "queue_full" else fate, fields)
            batch.fields["cause"] = _QUEUE_FULL if fate == "queue_full" else "The input could not be read."
            await self._pass("after_create", model)
        if fate == "500_after":
            return _json(error(rows[0][1], 500, "The server had an error."))
        if fate in ("drop", "lose_reply"):
            request.transport.close()
            return web.Response()
        return web.json_response(self._shown(request, batch))

    def _shown(self, request: web.BaseRequest, batch: HeldBatch, *, listed: bool = False) -> dict[str, Any]:
        if batch.provider == "google":
            return _gemini(batch, self._batches.behaviour.results_in_file or listed)
        return _openai(batch) if batch.provider == "openai" else _anthropic(batch, str(request.url.origin()))

    async def _get(self, request: web.BaseRequest, raw: bytes, batch_id: str) -> web.Response:
        batch = self._batches.get(batch_id)
        if batch.provider == "google" and batch.ending:
            await self._pass("results", batch.model)
        return web.json_response(self._shown(request, batch))

    async def _cancel(self, request: web.BaseRequest, raw: bytes, batch_id: str) -> web.Response:
        self._batches.end(batch := self._batches.held[batch_id], "cancelled")
        return web.json_response({} if batch.provider == "google" else self._shown(request, batch))

    def _page(self, provider: str, after: str | None) -> tuple[list[HeldBatch], bool]:
        batches = self._batches.listed(provider)
        start = [each.id for each in batches].index(after) + 1 if after else 0
        return batches[start : start + _PAGE], len(batches) > start + _PAGE

    async def _list(self, request: web.BaseRequest, raw: bytes, anthropic: str | None) -> web.Response:
        provider, cursor = ("anthropic", "after_id") if anthropic else ("openai", "after")
        page, more = self._page(provider, request.query.get(cursor))
        ends = {"first_id": page[0].id, "last_id": page[-1].id} if page else {}
        return web.json_response(
            {"data": [self._shown(request, each) for each in page], "has_more": more} | ends
        )

    async def _upload(self, request: web.BaseRequest, raw: bytes) -> web.Response:
        head = f"content-type: {request.headers['content-type']}\r\n\r\n".encode()
        parts = {
            part.get_param("name", header="content-disposition"): part
            for part in email.message_from_bytes(head + raw, policy=email.policy.HTTP).iter_parts()
        }
        if parts["purpose"].get_payload() != "batch" or not parts["file"].get_filename().endswith(".jsonl"):
            raise ValueError("a batch's file is JSONL, with the purpose batch")
        file_id, content = f"file{len(self._batches.files)}", parts["file"].get_payload(decode=True)
        self._batches.files[file_id] = content
        await self._pass("upload", orjson.loads(content.partition(b"\n")[0])["body"]["model"])
        about = {
            "id": file_id,
            "object": "file",
            "bytes": len(content),
            "created_at": 0,
            "status": "processed",
        }
        return web.json_response(about | {"filename": parts["file"].get_filename(), "purpose": "batch"})

    async def _openai_create(self, request: web.BaseRequest, raw: bytes) -> web.StreamResponse:
        fields = orjson.loads(raw)
        lines = [orjson.loads(line) for line in self._batches.files[fields["input_file_id"]].splitlines()]
        if {(line["method"], line["url"]) for line in lines} != {("POST", fields["endpoint"])}:
            raise ValueError("every line must be a POST to the batch's endpoint")
        dialect = {"/v1/chat/completions": "chat", "/v1/responses": "responses"}[fields["endpoint"]]
        rows = [(each["custom_id"], _call(request, dialect, "openai", each["body"])) for each in lines]
        return await self._create(request, "openai", None, rows, fields)

    async def _openai_results(
        self, request: web.BaseRequest, raw: bytes, batch_id: str, which: str
    ) -> web.Response:
        batch = self._batches.held[batch_id]
        rows = [
            _openai_row(batch, key, sent)
            for key, sent in (batch.download() if which == "output" else batch.results)
            if (which == "output") == (sent is not None and sent.status == 200)
        ]
        return await self._lines(request, batch_id, rows)

    async def _anthropic_create(self, request: web.BaseRequest, raw: bytes) -> web.StreamResponse:
        fields = orjson.loads(raw)
        rows = [
            (each["custom_id"], _call(request, "anthropic", "anthropic", each["params"]))
            for each in fields["requests"]
        ]
        if not all(_ANTHROPIC_KEY.fullmatch(key) for key, _ in rows):
            raise ValueError("custom_id")
        return await self._create(request, "anthropic", None, rows, fields)

    async def _anthropic_results(self, request: web.BaseRequest, raw: bytes, batch_id: str) -> web.Response:
        if not (batch := self._batches.held[batch_id]).ending:
            raise KeyError("result before the end")
        return await self._lines(
            request, batch_id, [_anthropic_row(batch, *each) for each in batch.download()]
        )

    async def _gemini_create(self, request: web.BaseRequest, raw: bytes, model: str) -> web.StreamResponse:
        fields = orjson.loads(raw)
        rows = [
            (each["metadata"]["key"], _call(request, "gemini", "google", each["request"], model))
            for each in fields["batch"]["inputConfig"]["requests"]["requests"]
        ]
        return await self._create(request, "google", fields["batch"]["displayName"], rows, fields)

    async def _gemini_list(self, request: web.BaseRequest, raw: bytes) -> web.Response:
        page, more = self._page("google", request.query.get("pageToken"))
        listed = {"operations": [self._shown(request, each, listed=True) for each in page]} if page else {}
        return web.json_response(listed | ({"nextPageToken": page[-1].id} if more else {}))

    async def _gemini_results(self, request: web.BaseRequest, raw: bytes, batch_id: str) -> web.Response:
        ran = [(key, sent) for key, sent in self._batches.held[batch_id].download() if sent]
        return await self._lines(request, batch_id, [{"key": key} | _gemini_row(sent) for key, sent in ran])

    async def _lines(self, request: web.BaseRequest, batch_id: str, rows: list[dict]) -> web.StreamResponse:
        body = b"".join(orjson.dumps(row) + b"\n" for row in rows)
        response = web.StreamResponse()
        await response.prepare(request)
        await response.write(body[: len(body) * 9 // 10])
        await self._pass("results", self._batches.held[batch_id].model)
        await response.write_eof(body[len(body) * 9 // 10 :])
        return response


def _call(
    request: web.BaseRequest, dialect: str, provider: str, body: dict, model: str | None = None
) -> Incoming:
    return read_request(dialect, provider, model, request.headers, body)


def _json(sent: Outgoing) -> web.Response:
    return web.json_response(sent.body, status=sent.status)


def _refusal(status: int, message: str) -> web.Response:
    return web.json_response({"error": {"message": message}}, status=status)


def _time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat().replace("+00:00", "Z")


def _openai(batch: HeldBatch) -> dict[str, Any]:
    ran = batch.ending not in (None, "failed")
    failed = len(batch.rows) - batch.answered if ran else 0
    shown = {
        name: batch.fields.get(name)
        for name in ("input_file_id", "endpoint", "completion_window", "metadata")
    }
    if batch.ending == "failed":
        code = "token_limit_exceeded" if batch.fields["cause"] == _QUEUE_FULL else "invalid_json_line"
        shown["errors"] = {"object": "list", "data": [{"code": code, "message": batch.fields["cause"]}]}
    return shown | {
        "id": batch.id,
        "object": "batch",
        "status": batch.ending or "in_progress",
        "created_at": int(batch.created),
        "expires_at": int(batch.created) + _DAY,
        "request_counts": {"total": len(batch.rows), "completed": batch.answered, "failed": failed},
        "output_file_id": f"{batch.id}-output" if batch.answered else None,
        "error_file_id": f"{batch.id}-errors" if failed else None,
    }


def _openai_row(batch: HeldBatch, key: str, sent: Outgoing | None) -> dict[str, Any]:
    response = sent and {"status_code": sent.status, "request_id": "req_double", "body": sent.body}
    not_run = None if sent else {"code": f"batch_{batch.ending}", "message": "This request was not run."}
    return {"id": "batch_req_double", "custom_id": key, "response": response, "error": not_run}


def _anthropic(batch: HeldBatch, origin: str) -> dict[str, Any]:
    counts = dict.fromkeys(("processing", "succeeded", "errored", "canceled", "expired"), 0)
    for each in batch.results:
        counts[_anthropic_row(batch, *each)["result"]["type"]] += 1
    counts["succeeded"] = batch.answered
    counts["processing"] = 0 if batch.ending else len(batch.rows)
    return {
        "id": batch.id,
        "type": "message_batch",
        "processing_status": "ended" if batch.ending else "in_progress",
        "request_counts": counts,
        "created_at": _time(batch.created),
        "expires_at": _time(batch.created + _DAY),
        "results_url": f"{origin}/v1/messages/batches/{batch.id}/results" if batch.ending else None,
    }


def _anthropic_row(batch: HeldBatch, key: str, sent: Outgoing | None) -> dict[str, Any]:
    if sent is None:
        return {
            "custom_id": key,
            "result": {"type": "canceled" if batch.ending == "cancelled" else "expired"},
        }
    result = (
        {"type": "succeeded", "message": sent.body}
        if sent.status == 200
        else {"type": "errored", "error": sent.body}
    )
    return {"custom_id": key, "result": result}


def _gemini(batch: HeldBatch, in_file: bool) -> dict[str, Any]:
    state = {None: "RUNNING", "completed": "SUCCEEDED"}.get(batch.ending) or batch.ending.upper()
    stats = {"requestCount": str(len(batch.rows)), "successfulRequestCount": str(batch.answered)}
    about = {"displayName": batch.label, "state": f"BATCH_STATE_{state}", "createTime": _time(batch.created)}
    about |= {"model": f"models/{batch.model}", "batchStats": stats}
    shown = {"name": f"batches/{batch.id}", "metadata": about, "done": batch.ending is not None}
    if batch.ending == "failed":
        return shown | {"error": {"code": 13, "message": batch.fields["cause"]}}
    if batch.ending and in_file:
        about["output"] = {"responsesFile": f"files/{batch.id}"}
    elif batch.ending:
        rows = [{"metadata": {"key": key}} | _gemini_row(sent) for key, sent in batch.download() if sent]
        about["output"] = {"inlinedResponses": {"inlinedResponses": rows}}
    return shown


def _gemini_row(sent: Outgoing) -> dict[str, Any]:
    if sent.status == 200:
        return {"response": sent.body}
    return {"error": {"code": _RPC_CODES.get(sent.status, 13), "message": sent.body["error"]["message"]}}
