"""Results made elsewhere, written as a job whose trials are already settled."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from sqlalchemy import Engine

from core.advice import Spelling
from core.conversation import Conditions, Elicitation
from core.item import Form, Item
from core.question import QuestionSummary
from core.records import TrialRecord
from core.schemas.files import ResultOptions, ResultsReading
from core.schemas.job_request import JobSpec
from core.schemas.jobs import ImportedJob
from core.settings import Settings
from formats.columns.column import FILE, SHEET
from formats.results.reader import ImportedResults, read_results
from formats.results.roles import ROLES
from formats.results.signals import SIGNAL_ROLE
from formats.tables.table import column_key, quote
from items.suites.registry import IMPORTED, installed
from services.service import Service
from store import forms
from store.jobs import new_jobs
from store.jobs.job_queries import get_job
from store.jobs.new_jobs import ListedTrial, NewEntrant, NewJob

_ItemKey = tuple[str, str, str, int, int, str]


def import_results(
    service: Service, data: bytes, options: ResultOptions, *, tags: list[str], key_id: str | None
) -> ImportedJob:
    results = read_results(data, options)
    job_id = create_import(
        service.engine, service.settings, results, tags=tags, key_id=key_id, filename=options.filename
    )
    service.wake_workers()
    with service.engine.connect() as connection:
        return ImportedJob(**dict(get_job(connection, job_id)), reading=results.reading)


def create_import(
    engine: Engine,
    settings: Settings,
    results: ImportedResults,
    *,
    tags: list[str],
    key_id: str | None,
    filename: str | None = None,
) -> str:
    form = imported_form(results)
    by_label: dict[str, list[TrialRecord]] = defaultdict(list)
    for record in results.records:
        by_label[record.label].append(record)

    unpooled = unpooled_domains(results)
    recipe = forms.recipe(
        imported=form.hash, suite=form.suite, known_as=results.form_hash, unpooled=sorted(unpooled)
    )
    with engine.begin() as connection:
        stored = forms.freeze_form(
            connection, form, recipe, known_as=results.form_hash or "", unpooled=unpooled
        )
        # The form lists items without their questions, so its hash is the same with or without that column.
        asked = list(dict.fromkeys(map(_asked, results.records)))
        ids = forms.store_items(connection, [_with_question(*each) for each in asked])
        item_ids = dict(zip(asked, ids, strict=True))
    with engine.begin() as connection:
        job_id, entrant_ids = new_jobs.insert_job(
            connection,
            NewJob(
                kind="import",
                request=JobSpec(),
                form_id=stored.id,
                # Version 0: these replies were asked for and read by something else.
                conditions=Conditions(elicitation=elicitation_of(results), prompt_version=0),
                parser_version=0,
                entrants=[
                    NewEntrant(
                        each.label,
                        each.model,
                        each.kind,
                        family=each.family,
                        size=each.size,
                        penalty=each.penalty,
                    )
                    for each in results.entrants
                ],
                tags=tags,
                notes=list(reading_notes(results.reading)),
                filename=filename,
                signals=results.plan if results.plan.names else None,
                key_id=key_id,
                stack_scope=settings.stack_scope,
            ),
        )
        for entrant_id, entrant in zip(entrant_ids, results.entrants, strict=True):
            listed = [
                ListedTrial(
                    item_ids[_asked(each)], each.repeat, each.variant, each.phase, each.wave, each.outcome
                )
                for each in by_label[entrant.label]
            ]
            new_jobs.add_listed_trials(connection, entrant_id, listed)
    return job_id


def imported_form(results: ImportedResults) -> Form:
    known = sorted({_item_key(record) for record in results.records})
    return Form(results.suite or IMPORTED, 1, 0, tuple(map(_stand_in, known)))


def elicitation_of(results: ImportedResults) -> Elicitation:
    graded = any((each.outcome.confidence, each.outcome.rating) != (None, None) for each in results.records)
    return "confidence" if graded else "probes"


def unpooled_domains(results: ImportedResults) -> set[str]:
    unpooled = {record.domain for record in results.records if not record.pooled}
    if results.suite in installed().versions:
        unpooled.update(installed().get(results.suite).unpooled_domains)
    return unpooled


def is_about_columns(note: str) -> bool:
    """Of a job's `reading_notes`. The others are warnings."""
    return bool(
        re.fullmatch(r"Column .* was read as (the signal )?`[^`]*`\.|Columns that were not read: .*", note)
    )


def reading_notes(reading: ResultsReading, spell: Spelling | None = None) -> Iterator[str]:
    """What the job keeps of how its file was read."""
    yield from (warning.worded(spell) if spell else warning.cause for warning in reading.warnings)
    for column in reading.columns:
        if column.role in ROLES and column_key(column.name) not in ROLES[column.role or ""].usual.split():
            yield f"Column {quote(column.name)} was read as `{column.role}`."
        elif column.role and column.role.startswith(SIGNAL_ROLE):
            name = column.role.removeprefix(SIGNAL_ROLE)
            yield f"Column {quote(column.name)} was read as the signal `{name}`."
    if unread := [
        quote(each.name) for each in reading.columns if each.role is None and each.name not in (FILE, SHEET)
    ]:
        yield f"Columns that were not read: {', '.join(unread[:30])}."
    if reading.left_out:
        names = ", ".join(quote(each.name) for each in reading.left_out[:30])
        yield f"Files and sheets that were left out: {names}."
    yield from reading.notes


def _item_key(record: TrialRecord) -> _ItemKey:
    return record.domain, record.item, record.kind, record.level, record.options, record.key or ""


def _asked(record: TrialRecord) -> tuple[_ItemKey, QuestionSummary]:
    return _item_key(record), QuestionSummary(record.length, record.words, record.content)


def _with_question(key: _ItemKey, question: QuestionSummary) -> Item:
    return replace(_stand_in(key), meta={"question": list(question)} if any(question) else {})


def _stand_in(key: _ItemKey) -> Item:
    """All that is known of an item whose text is not."""
    domain, name, kind, level, options, answer = key
    protocol = "choice" if options else "free_text"
    return Item(name, protocol, domain, kind, level, "", answer, ("",) * options, source="imported")
