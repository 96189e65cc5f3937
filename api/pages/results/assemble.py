"""Assembles the results page of a job, or of one entrant, from its sections."""

from collections.abc import Sequence
from dataclasses import dataclass

from api.pages.document import Section
from api.pages.results.conclusion import Conclusion
from api.pages.results.scored_job import ScoredJob
from api.pages.suites.base import pages_of
from api.pages.wording import time_text
from core.errors import NotFoundError
from core.formatting import options_in_words
from services.jobs.imports import is_about_columns


@dataclass(frozen=True, slots=True)
class Results:
    conclusion: Conclusion
    sections: Sequence[Section]
    warnings: Sequence[str]
    provenance: Sequence[tuple[str, str]]
    caveats: Sequence[tuple[str, str]]
    notes: Sequence[str]  # on how an import's file was read
    footnote: str


def assemble(scored: ScoredJob, label: str | None = None) -> Results:
    if label is not None and label not in scored.job.labels:
        raise NotFoundError(f"{scored.job.id} has no model with the label {label!r}.")
    found = pages_of(scored.suite).findings(scored, label)
    by_label = found.warnings_by_label
    # What an import keeps is how its file was read, which is mostly no fault.
    notes = list(filter(is_about_columns, scored.job.warnings))
    troubles = [each for each in scored.job.warnings if each not in notes]
    warnings = [
        *(each for each in (*troubles, *found.cohort_warnings) if label is None or label in each),
        *(f"{name}: {each}" if len(by_label) > 1 else each for name in by_label for each in by_label[name]),
    ]
    distinct = list(dict.fromkeys(warnings))
    return Results(
        found.conclusion,
        found.sections,
        distinct,
        _provenance(scored),
        scored.caveats,
        notes if label is None else [each for each in notes if label in each],
        scored.footnote,
    )


def _trials(scored: ScoredJob) -> str:
    if not scored.stale:
        progress = scored.job.progress
        return f"{progress.done:,} of {progress.total:,}, {progress.failed:,} failed"
    rows = scored.results.rows("models", None, None)
    failed = sum((row.get("format_health") or row)["statuses"].get("failed", 0) for row in rows)
    done = sum(row["trials"] for row in rows) - failed
    return f"{done:,} scored in revision {scored.provenance.revision}, {failed:,} failed"


def _provenance(scored: ScoredJob) -> list[tuple[str, str]]:
    job, source = scored.job, scored.provenance
    facts = [
        ("Job", job.id),
        ("Trials", _trials(scored)),
    ]
    if job.kind == "import":
        facts.append(("Source", f"Imported results on {job.form.items:,} items. No model was called."))
    else:
        size = "adaptive" if job.request.adaptive else f"{job.form.items:,} items"
        size = ", ".join([*options_in_words(job.options), size])
        mode = "constrained to the valid commands" if source.constrained else "free"
        facts += [
            ("Suite", f"{source.suite}, version {source.suite_version}, seed {source.seed}, {size}"),
            (
                "Protocol",
                f"Prompts version {source.prompt_version}, reader version {source.parser_version}, "
                f"replies {mode}",
            ),
        ]
    if source.judge:
        facts.append(("Judge", f"{source.judge} marked the answers that the rules could not."))
    when = time_text(source.scored_at)
    return [
        *facts,
        ("Form hash", source.form_hash),
        ("Scored", f"{when} by metacog {source.software_version}, revision {source.revision}"),
    ]
