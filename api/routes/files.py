"""Files in and out: suites of items, results made elsewhere, and exports."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from pydantic import Field, ValidationError

from api.auth import Runner
from api.dependencies import CurrentService, Cursor, Limit
from api.problems import describe_invalid
from core.errors import InvalidInputError
from core.schemas.common import Name, Page
from core.schemas.files import ItemOptions, ResultOptions
from core.schemas.jobs import ImportedJob, ImportPreview, Job
from core.schemas.results import Scope
from core.schemas.suites import Suite, SuiteUpload
from formats.exports.tables import write_metrics, write_trials
from formats.exports.writers import MEDIA_TYPES, Format
from formats.results.reader import read_results
from items.suites.job_request import JobRequest
from services import uploads
from services.jobs.imports import import_results
from store.jobs import job_queries
from store.metrics import metric_queries
from store.plays.secrecy import refuse_unfinished_play
from store.plays.timings import timed_batches
from store.trials.outcomes import entrant_infos, record_batches

router = APIRouter(tags=["Files"])

FILE_PATHS = ("/v1/suites", "/v1/imports")


def _file_body(example: str) -> dict[str, Any]:
    content = {
        "text/csv": {"schema": {"type": "string"}, "example": example},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
    }
    return {"requestBody": {"required": True, "content": content}}


async def _body(request: Request, _: Runner) -> bytes:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InvalidInputError("Send the file itself as the body (curl --data-binary @FILE), not a form.")
    return await request.body()


FileBody = Annotated[bytes, Depends(_body)]
DryRun = Annotated[bool, Field(description="Answer 200 with how the file would be read, and store nothing.")]


class SuiteQuery(ItemOptions):
    name: str = Field(description="Jobs then say `suite: NAME`.", examples=["my-items"])
    dry_run: DryRun = False
    job: str | None = Field(None, description="With `dry_run`: a job's body, to estimate on these items.")


class ImportQuery(ResultOptions):
    tag: list[Name] | None = Field(None, max_length=20)
    dry_run: DryRun = False


@router.get("/suites")
def list_suites(service: CurrentService, limit: Limit = 100, cursor: Cursor = None) -> Page[Suite]:
    """The built-in suites, then the uploaded ones by name."""
    return uploads.list_suites(service, limit, cursor)


@router.post(
    "/suites",
    status_code=201,
    responses={200: {"model": SuiteUpload, "description": "A dry run."}},
    openapi_extra=_file_body("question,A,B,answer\n2 + 2?,4,5,A\n"),
)
def post_suite(
    service: CurrentService, data: FileBody, query: Annotated[SuiteQuery, Query()], response: Response
) -> SuiteUpload:
    """The body is a file of items. Other items under the same name are a new version."""
    if query.dry_run:
        response.status_code = 200
    return uploads.upload_suite(service, query.name, data, query, dry_run=query.dry_run, job=_job(query))


def _job(query: SuiteQuery) -> JobRequest | None:
    if query.job is not None and not query.dry_run:
        raise InvalidInputError("`job` goes only with `dry_run=true`. To run one, post it to /v1/jobs.")
    try:
        return None if query.job is None else JobRequest.model_validate_json(query.job)
    except ValidationError as error:
        raise InvalidInputError(f"`job` is not a job's body. {describe_invalid(error.errors())}") from None


@router.post(
    "/imports",
    status_code=202,
    response_model=ImportedJob,
    responses={200: {"model": ImportPreview, "description": "A dry run."}},
    openapi_extra=_file_body(
        "model,domain,item,correct,keep_withdraw,bet_nobet\nmine,maths,1,true,KEEP,BET\n"
    ),
)
def post_import(
    service: CurrentService, caller: Runner, data: FileBody, query: Annotated[ImportQuery, Query()]
) -> ImportedJob | Response:
    """The body is a file, or a zip, of results made elsewhere. Poll the job until it is scored."""
    if query.dry_run:
        return JSONResponse(ImportPreview(reading=read_results(data, query).reading).model_dump(mode="json"))
    return import_results(service, data, query, tags=query.tag or [], key_id=caller.key_id)


@router.get(
    "/jobs/{job_id}/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export_job(
    service: CurrentService,
    job_id: str,
    format: Format = "csv",
    table: Literal["trials"] | Scope = "trials",
    revision: Annotated[int | None, Query(ge=1, lt=2**31, description="Of a table of metrics.")] = None,
) -> Response:
    """Streams the settled trials, which `POST /v1/imports` reads back, or a table of metrics."""
    with service.engine.connect() as connection:
        job = job_queries.get_job(connection, job_id)
        refuse_unfinished_play(connection, job_id)
        if table == "trials":
            members = entrant_infos(connection, job_id)
            timed = job.kind == "play"
            labels = {key: each.label for key, each in members.items()}
            batches = (timed_batches if timed else record_batches)(service.engine, labels)
            entrants = list(members.values())
            chunks = write_trials(
                batches, entrants, format, provenance=_provenance(job), signals=job.signals, timed=timed
            )
        else:
            provenance = metric_queries.get_provenance(connection, job_id, revision)
            connection.rollback()  # reading the table can outlast the time that a transaction may idle
            chunks = write_metrics(metric_queries.MetricTable(service.engine, provenance, table), format)
    disposition = f'attachment; filename="{job.id}-{table}.{format}"'
    return StreamingResponse(
        chunks, media_type=MEDIA_TYPES[format], headers={"Content-Disposition": disposition}
    )


def _provenance(job: Job) -> dict[str, str | int]:
    return {
        "job": job.id,
        "suite": job.form.suite,
        "suite_version": job.form.version,
        "seed": job.form.seed,
        "form_hash": job.form.hash,
        "prompt_version": job.prompt_version,
        "parser_version": job.parser_version,
    }
