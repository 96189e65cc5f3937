"""The charts of a results page, each as a file of its own."""

from dataclasses import replace

from api.pages.results.assemble import assemble
from api.pages.results.scored_job import ScoredJob
from core.schemas.results import Figure


def figures_of(scored: ScoredJob, label: str | None = None) -> list[Figure]:
    """Named as the page's "Save SVG" names them."""
    results = assemble(replace(scored, charts_only=True), label)
    return [
        Figure(
            name=f"{section.id}-{place}" if section.layout == "panels" else section.id,
            title=chart.title,
            svg=chart.file(results.footnote),
        )
        for section in results.sections
        for place, chart in enumerate(section.charts, 1)
    ]
