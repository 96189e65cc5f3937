"""A job's results as one file: HTML that needs nothing else, or Markdown."""

import base64
import hashlib
from collections.abc import Iterator

from markupsafe import Markup

from api.pages.addresses import STATIC
from api.pages.document import Cell, Section
from api.pages.rendering import render
from api.pages.results.assemble import assemble
from api.pages.results.job_heading import job_tags, job_title
from api.pages.results.scored_job import ScoredJob
from core.estimate import Estimate
from core.formatting import count, with_interval
from scoring.comparison.leaderboard_text import markdown_text

_STYLESHEETS = ("base.css", "results.css")


def html_report(scored: ScoredJob) -> str:
    """Its policy allows its own stylesheet, by hash, and nothing else."""
    css = "".join((STATIC / name).read_text(encoding="utf-8") for name in _STYLESHEETS)
    digest = base64.b64encode(hashlib.sha256(css.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; style-src 'sha256-{digest}'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    return render("report.html", job=scored.job, results=assemble(scored), css=Markup(css), policy=policy)


def markdown_report(scored: ScoredJob) -> str:
    return "\n\n".join(_blocks(scored)) + "\n"


def _blocks(scored: ScoredJob) -> Iterator[str]:
    job, results = scored.job, assemble(scored)
    conclusion = results.conclusion
    marks = [tag.text for tag in job_tags(job)] + [name.lower() for name, _ in results.caveats]
    yield f"# metacog: {markdown_text(job_title(job))}" + (f" ({', '.join(marks)})" if marks else "")
    yield from (f"**{name} results.** {text}" for name, text in results.caveats)
    yield f"## {markdown_text(conclusion.question)}"
    yield f"**{markdown_text(conclusion.headline)}** {markdown_text(conclusion.detail)}".strip()
    for question, groups in conclusion.questions:
        yield f"### {question}"
        yield "\n".join(
            f"- **{group.verdict.name}** ({group.meaning}): {', '.join(map(_cell, group.members))}"
            for group in groups
        )
    yield "In brackets after a number is its 95% interval."
    for title, remarks in (("Warnings", results.warnings), ("How the file was read", results.notes)):
        if remarks:
            yield f"## {title}"
            yield "\n".join(f"- {markdown_text(each)}" for each in remarks)
    for section in results.sections:
        if section.table or section.stats:
            yield from _section(section)
    yield "## Provenance"
    yield "\n".join(f"- {name}: {markdown_text(value)}" for name, value in results.provenance)


def _section(section: Section) -> Iterator[str]:
    yield f"## {markdown_text(section.title)}"
    if section.stats:
        yield "\n".join(
            f"- **{markdown_text(each.column.name)}**: {_cell(each.cell)}. "
            f"{markdown_text(each.column.meaning)}".strip()
            for each in section.stats
        )
    if table := section.table:
        rows = [
            [markdown_text(each.name) for each in table.columns],
            ["--:" if each.numeric else ":--" for each in table.columns],
            *(map(_cell, row) for row in table.rows),
        ]
        yield "\n".join(f"| {' | '.join(row)} |" for row in rows)
        if meanings := [
            f"- {each.name}: {markdown_text(each.meaning)}" for each in table.columns if each.meaning
        ]:
            yield "\n".join(meanings)
    yield from map(markdown_text, section.notes)


def _cell(cell: Cell) -> str:
    value = cell.value
    if isinstance(value, Estimate):
        text = with_interval(value, cell.style)
        text = markdown_text(text) if value.value is None else text  # a reason may name a user's domain
    else:
        text = count(value) if isinstance(value, int) else markdown_text(value)
    remarks = [markdown_text(each) for each in (*(tag.text for tag in cell.tags), cell.below) if each]
    if not text and remarks:
        text = remarks.pop(0)
    return f"{text} ({'; '.join(remarks)})" if remarks else text
