"""The Python client. What it returns is the routes' JSON, as plain dicts and lists."""

import itertools
import json
import secrets
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Self, Unpack
from urllib.parse import quote

import httpx

from metacog._core import ACTIVE_STATUSES, advice, load_settings
from metacog.connection import Connection, ServiceError, lost_connection, settings_url
from metacog.errors import InvalidInputError
from metacog.files import FileOptions, MoreResultOptions, as_params, read_upload, result_params, write_whole
from metacog.results import Results
from metacog.served import Served

Json = dict[str, Any]
JobRef = str | Mapping[str, Any]  # a job's id, or the job as it was returned
Models = str | Sequence[str | Mapping[str, Any]]

MAX_PAGE = 1000


class Client:
    """Without `url` or METACOG_URL it finds the service that runs on the data folder, and its key.

    A request that is safe to repeat is retried for `retry_seconds`. Every failure is a `ServiceError`.
    """

    def __init__(
        self,
        url: str | None = None,
        api_key: str | None = None,
        *,
        data_dir: str | Path | None = None,
        config: str | Path | None = None,
        timeout: float = 300,
        retry_seconds: float = 5,
    ) -> None:
        settings = load_settings(Path(config) if config else None)
        settings.data_dir = Path(data_dir or settings.data_dir).expanduser().resolve()
        self._connection = Connection(settings_url(url), api_key, settings, timeout, retry_seconds)

    @property
    def url(self) -> str:
        return self._connection.locate()[0]

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    # Any route

    def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, Any] | None = None,
        json: Any = None,
        content: bytes | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> Any:
        """The answer's JSON, or None if it has no body. A parameter that is None is left out."""
        response = self._connection.send(
            method, path, params=_given(params or {}), json=json, content=content, headers=headers
        )
        try:
            return response.json() if response.content else None
        except ValueError:
            detail = f"The answer to {path} is not JSON. Is {self.url} the address of a metacog service?"
            raise ServiceError(detail, response.status_code) from None

    def get(self, path: str, **params: Any) -> Any:
        return self.request("GET", path, params=params)

    def pages(self, path: str, *, limit: int | None = None, **params: Any) -> Iterator[Json]:
        """Every entry of a list, or the first `limit`, fetched a page at a time."""
        return itertools.islice(self._entries(path, min(limit or MAX_PAGE, MAX_PAGE), params), limit)

    def stream(self, path: str, **params: Any) -> Iterator[bytes]:
        with closing(self._connection.send("GET", path, params=_given(params), stream=True)) as response:
            try:
                yield from response.iter_bytes()
            except httpx.HTTPError as error:
                raise lost_connection(error) from None

    def _entries(self, path: str, size: int, params: Json) -> Iterator[Json]:
        cursor = None
        while True:
            page = self.request("GET", path, params={"limit": size, "cursor": cursor, **params})
            yield from page["items"]
            if not (cursor := page["next"]):
                return
            if "revision" in page:  # a rescore between two pages must not mix two revisions
                params = params | {"revision": page["revision"]}

    # Jobs

    def submit(self, models: Models, *, idempotency_key: str | None = None, **fields: Any) -> Json:
        """`fields` are those of `POST /v1/jobs`. However often this is retried, it makes one job."""
        headers = {"Idempotency-Key": idempotency_key or secrets.token_hex(16)}
        return _object(self.request("POST", "/v1/jobs", json=_job_body(models, fields), headers=headers))

    def estimate(self, models: Models, **fields: Any) -> Json:
        return _object(self.request("POST", "/v1/jobs/estimate", json=_job_body(models, fields)))

    def wait(
        self,
        job: JobRef,
        *,
        timeout: float | None = None,
        on_progress: Callable[[Json], object] | None = None,
        on_outage: Callable[[ServiceError], object] | None = None,
        poll_seconds: float = 0.5,
        outage_seconds: float = 300,
    ) -> Json:
        """The job, once it has ended or paused and its metrics are in. Look at its `status`.

        Outlasts a service that is down for up to `outage_seconds`. Raises `TimeoutError` after `timeout`.
        """
        started = answered = time.monotonic()
        while True:
            try:
                current = self.job(job)
            except ServiceError as error:
                if not error.passing or time.monotonic() - answered > outage_seconds:
                    raise
                if on_outage:
                    on_outage(error)
            else:
                answered = time.monotonic()
                if on_progress:
                    on_progress(current)
                if current["status"] not in ACTIVE_STATUSES and not current["scoring"]:
                    return current
            waited = time.monotonic() - started
            if timeout is not None and waited >= timeout:
                raise TimeoutError(f"{_id(job)} has not ended after {timeout:g} s. It was left as it is.")
            time.sleep(min(poll_seconds, 0.05 + waited / 10))  # a short job is seen to end at once

    def job(self, job: JobRef) -> Json:
        return _object(self.get(job_path(job)))

    def jobs(self, *, limit: int | None = None, **filters: Any) -> Iterator[Json]:
        """Newest first."""
        return self.pages("/v1/jobs", limit=limit, **filters)

    def pause(self, job: JobRef) -> Json:
        return self._act(job, "pause")

    def resume(self, job: JobRef, *, budget_usd: float | None = None) -> Json:
        return self._act(job, "resume", budget_usd)

    def retry(self, job: JobRef, *, budget_usd: float | None = None) -> Json:
        return self._act(job, "retry", budget_usd)

    def cancel(self, job: JobRef) -> Json:
        return self._act(job, "cancel")

    def rescore(self, job: JobRef) -> Json:
        return self._act(job, "rescore")

    def judge(self, job: JobRef, model: str, *, budget_usd: float | None = None) -> Json:
        """Has `model` mark a finished job's undecided answers. No entrant is asked again."""
        body = {"judge": model, "budget_usd": budget_usd}
        return _object(self.request("POST", job_path(job, "judge"), json=body))

    def delete(self, job: JobRef) -> None:
        self.request("DELETE", job_path(job))

    def _act(self, job: JobRef, action: str, budget_usd: float | None = None) -> Json:
        body = None if budget_usd is None else {"budget_usd": budget_usd}
        return _object(self.request("POST", job_path(job, action), json=body))

    # Results

    def results(self, job: JobRef) -> Results:
        """For a notebook: the same rows, which show as tables, and the figures. `job` may be `JOB:LABEL`."""
        job_id, options = _with_label(job, {})
        return Results(Served(self, job_id), **options)

    def metrics(self, job: JobRef, by: str = "models", **filters: Any) -> list[Json]:
        """`by` is `models`, `domains`, `kinds` or `levels`. Filters: `label`, `domain`, `revision`."""
        return list(self.pages(job_path(job, "metrics", by), **filters))

    def signals(self, job: JobRef, **filters: Any) -> list[Json]:
        """A row per entrant and signal. Filters: `label`, `signal`, `domain`, `revision`."""
        return self.metrics(job, "signals", **filters)

    def cohort(self, job: JobRef, *, revision: int | None = None) -> Json:
        return _object(self.get(job_path(job, "metrics", "cohort"), revision=revision))

    def adaptive(self, job: JobRef) -> list[Json]:
        return list(self.get(job_path(job, "adaptive"))["items"])

    def trials(self, job: JobRef, *, limit: int | None = None, **filters: Any) -> Iterator[Json]:
        """For example `correct=False, keep=True`: the errors that were kept."""
        # Not by `pages`, since one of the filters is named `path`.
        size = min(limit or MAX_PAGE, MAX_PAGE)
        return itertools.islice(self._entries(job_path(job, "trials"), size, filters), limit)

    def transcript(self, job: JobRef, trial: int) -> Json:
        return _object(self.get(job_path(job, "trials", str(trial))))

    def picture(self, picture_hash: str) -> bytes:
        return b"".join(self.stream(f"/v1/pictures/{segment(picture_hash)}"))

    def export(
        self,
        job: JobRef,
        path: str | Path,
        *,
        format: str | None = None,
        table: str = "trials",
        revision: int | None = None,
    ) -> Path:
        """Writes the file whole or not at all. `format` is taken from its name unless given."""
        target = Path(path)
        format = format or _format_of(target)
        write_whole(
            target, self.stream(job_path(job, "export"), format=format, table=table, revision=revision)
        )
        return target

    def report(self, job: JobRef, *, format: str = "html", revision: int | None = None) -> str:
        """A self-contained `html` page, or `markdown`."""
        return b"".join(self.stream(job_path(job, "report"), format=format, revision=revision)).decode()

    def figures(self, job: JobRef, *, label: str | None = None, revision: int | None = None) -> list[Json]:
        """Each chart of the report, or of one model's page, with its `name`, `title` and `svg`."""
        return list(self.get(job_path(job, "figures"), label=label, revision=revision)["items"])

    def sign_in_link(self, job: JobRef | None = None) -> Json:
        """Its `url` signs one browser in to the dashboard, and opens the job's page if one is given."""
        return _object(self.request("POST", "/v1/sign-in-links", params={"job": _id(job) if job else None}))

    def compare(self, a: JobRef, b: JobRef) -> Json:
        """Each side is a job, or `JOB:LABEL`. Differences are b minus a."""
        return _object(self.get("/v1/compare", a=_id(a), b=_id(b)))

    def policy(self, job: JobRef, *, check_on: JobRef | None = None, **options: Any) -> Json:
        """A threshold for each entrant, in `items`. Options: `risk`, `confidence`, `signal`, `domain`.

        `job` and `check_on`, a later job to apply the thresholds to, may be `JOB:LABEL`.
        """
        job_id, options = _with_label(job, options)
        return _object(self.get(job_path(job_id, "policy"), check_on=check_on and _id(check_on), **options))

    def gate(
        self,
        job: JobRef,
        requirements: str | Sequence[str] = (),
        *,
        baseline: JobRef | None = None,
        **options: Any,
    ) -> Json:
        """Look at `passed`; `markdown` is for a pull request. Options: `margin`, `domain`, `label`."""
        job_id, options = _with_label(job, options)
        require = [requirements] if isinstance(requirements, str) else list(requirements)
        return _object(
            self.get(
                job_path(job_id, "gate"), require=require, baseline=baseline and _id(baseline), **options
            )
        )

    def leaderboard(self, *jobs: JobRef, rank_by: str | None = None, columns: Sequence[str] = ()) -> Json:
        """`rank_by="insight"` ranks by the adjusted AUROC. `columns` are names of metrics."""
        return _object(self.get("/v1/leaderboard", **_board(jobs, rank_by, columns)))

    def leaderboard_text(
        self, *jobs: JobRef, format: str = "markdown", rank_by: str | None = None, columns: Sequence[str] = ()
    ) -> str:
        """`format` is `csv`, `markdown` or `latex`."""
        chunks = self.stream("/v1/leaderboard", format=format, **_board(jobs, rank_by, columns))
        return b"".join(chunks).decode()

    # Your own items and results

    def suites(self) -> list[Json]:
        return list(self.pages("/v1/suites"))

    def upload_suite(
        self,
        name: str,
        path: str | Path,
        *,
        dry_run: bool = False,
        job: Mapping[str, Any] | None = None,
        answer_base: int | None = None,
        labels: str | None = None,
        **options: Unpack[FileOptions],
    ) -> Json:
        """Its `reading` says how the file was read. A dry run stores nothing, and can estimate a `job`."""
        params = {"name": name, "answer_base": answer_base, "labels": labels, "job": job and json.dumps(job)}
        return self._upload("/v1/suites", path, params | as_params(options), dry_run)

    def import_results(
        self,
        path: str | Path,
        *,
        dry_run: bool = False,
        model: str | None = None,
        confidence_scale: int | str | None = None,
        tags: Sequence[str] = (),
        **options: Unpack[MoreResultOptions],
    ) -> Json:
        """A file, a zip or a folder. Returns the job with its `reading`; a dry run, the `reading` alone."""
        params = result_params({**options, "model": model, "confidence_scale": confidence_scale})
        return self._upload("/v1/imports", path, params | {"tag": list(tags)}, dry_run)

    def _upload(self, route: str, path: str | Path, params: Json, dry_run: bool) -> Json:
        data, filename = read_upload(Path(path))
        headers = {"Content-Type": "application/octet-stream"}
        params = params | {"filename": filename, "dry_run": dry_run or None}
        try:
            return _object(self.request("POST", route, params=params, content=data, headers=headers))
        except ServiceError as error:
            if error.problem.get("fixes"):
                error.args = (advice.Advice.from_json(error.problem).worded(advice.as_keywords),)
            raise

    # Schedules

    def create_schedule(self, cron: str, job: Mapping[str, Any], **fields: Any) -> Json:
        """`job` is a body for `POST /v1/jobs`, and `fields` are the rest of `POST /v1/schedules`."""
        body = {"cron": cron, "job": dict(job), **_given(fields)}
        return _object(self.request("POST", "/v1/schedules", json=body))

    def schedules(self) -> list[Json]:
        return list(self.pages("/v1/schedules"))

    def schedule(self, schedule_id: str) -> Json:
        return _object(self.get(_schedule_path(schedule_id)))

    def change_schedule(self, schedule_id: str, **fields: Any) -> Json:
        """None clears `name` or `baseline`."""
        return _object(self.request("PATCH", _schedule_path(schedule_id), json=fields))

    def pause_schedule(self, schedule_id: str) -> Json:
        return _object(self.request("POST", _schedule_path(schedule_id, "pause")))

    def resume_schedule(self, schedule_id: str) -> Json:
        return _object(self.request("POST", _schedule_path(schedule_id, "resume")))

    def run_schedule(self, schedule_id: str) -> Json:
        """Returns the new job."""
        return _object(self.request("POST", _schedule_path(schedule_id, "run")))

    def delete_schedule(self, schedule_id: str) -> None:
        self.request("DELETE", _schedule_path(schedule_id))

    def slots(self, schedule_id: str, *, limit: int | None = None, **filters: Any) -> Iterator[Json]:
        """Newest first."""
        return self.pages(_schedule_path(schedule_id, "slots"), limit=limit, **filters)

    def wait_for_check(self, job: JobRef, *, timeout: float = 60) -> Json:
        """A completed scheduled job's slot, once it holds the test for change. Raises `TimeoutError`."""
        deadline, schedule_id = time.monotonic() + timeout, self.job(job)["schedule_id"]
        if schedule_id is None:
            raise InvalidInputError(f"{_id(job)} is not a run of a schedule, so it is not tested for change.")
        while time.monotonic() < deadline:
            for slot in self.slots(schedule_id, job=_id(job)):
                if slot["check"]:
                    return slot
            time.sleep(0.2)
        raise TimeoutError(f"{_id(job)} has not been tested for change after {timeout:g} s.")

    def alerts(self, *, limit: int | None = None, **filters: Any) -> Iterator[Json]:
        """Newest first."""
        return self.pages("/v1/alerts", limit=limit, **filters)

    def history(
        self, label: str, suite: str = "battery", *, limit: int | None = None, **filters: Any
    ) -> Iterator[Json]:
        """Oldest first, unless `order="desc"`."""
        return self.pages("/v1/history", label=label, suite=suite, limit=limit, **filters)

    # People

    def create_invitation(self, suite: str, **fields: Any) -> Json:
        """`fields` are the rest of `POST /v1/invitations`. The link is in `url`, this once."""
        return _object(self.request("POST", "/v1/invitations", json={"suite": suite, **_given(fields)}))

    def invitations(self, *, tag: str | None = None) -> list[Json]:
        """Newest first."""
        return list(self.pages("/v1/invitations", tag=tag))

    def revoke_invitation(self, invitation_id: str) -> Json:
        return _object(self.request("DELETE", f"/v1/invitations/{segment(invitation_id)}"))

    def human_baseline(self, tag: str) -> Json:
        return _object(self.get("/v1/human-baseline", tag=tag))

    def export_human_baseline(self, tag: str, path: str | Path, *, table: str = "people") -> Path:
        """`table` is `people` or `trials`. The format is taken from the file's name."""
        target = Path(path)
        chunks = self.stream("/v1/human-baseline/export", tag=tag, table=table, format=_format_of(target))
        write_whole(target, chunks)
        return target

    # The service

    def endpoints(self) -> list[Json]:
        return list(self.pages("/v1/endpoints"))

    def keys(self) -> list[Json]:
        return list(self.pages("/v1/keys"))

    def create_key(self, name: str, *, role: str = "read", cap_usd: float | None = None) -> Json:
        return _object(
            self.request("POST", "/v1/keys", json={"name": name, "role": role, "cap_usd": cap_usd})
        )

    def revoke_key(self, id_or_name: str) -> Json:
        return _object(self.request("DELETE", f"/v1/keys/{segment(id_or_name)}"))


def segment(text: str) -> str:
    """One part of a path, which no text can turn into another route."""
    if text in ("", ".", ".."):
        raise InvalidInputError(f"{text!r} is not an id or a name.")
    return quote(text, safe="", errors="replace")


def job_path(job: JobRef, *parts: str) -> str:
    return "/".join(["/v1/jobs", *map(segment, (_id(job), *parts))])


def _format_of(path: Path) -> str:
    return {".jsonl": "jsonl", ".parquet": "parquet"}.get(path.suffix.lower(), "csv")


def _schedule_path(schedule_id: str, *parts: str) -> str:
    return "/".join(["/v1/schedules", segment(schedule_id), *parts])


def _id(job: JobRef) -> str:
    return job if isinstance(job, str) else str(job["id"])


def _with_label(job: JobRef, options: Json) -> tuple[str, Json]:
    job_id, colon, label = _id(job).partition(":")
    return job_id, options | ({"label": label} if colon else {})


def _object(answer: Any) -> Json:
    if not isinstance(answer, dict):
        raise ServiceError("The answer is not a JSON object. Is that the address of a metacog service?", 200)
    return answer


def _given(values: Mapping[str, Any]) -> Json:
    return {name: value for name, value in values.items() if value is not None}


def _job_body(models: Models, fields: Json) -> Json:
    return {"models": [models] if isinstance(models, str) else list(models), **_given(fields)}


def _board(jobs: Sequence[JobRef], rank_by: str | None, columns: Sequence[str]) -> dict[str, Any]:
    names = columns if isinstance(columns, str) else ",".join(columns)
    return {"jobs": ",".join(map(_id, jobs)), "rank_by": rank_by, "columns": names or None}
