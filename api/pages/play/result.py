"""A person's result, beside the models' on just the items that the person answered.

It is scored here from the stored trials, by the functions that score jobs, so it waits for no worker.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from api.pages.document import Cell, Section, Stat, Tag
from api.pages.play.metrics_table import Line, measures_of, table_of
from api.pages.results.labels import KINDS, column
from api.pages.suites.base import Row, pages_of
from core.estimate import Estimate
from core.formatting import count
from core.records import EntrantInfo
from items.suites.registry import suite_of
from services.jobs.scores import scorer_of
from services.service import Service
from store.plays.games import Play
from store.plays.invitations import get_invitation
from store.plays.peers import MAX_PEERS, find_peers, records_on
from store.plays.people import HUMAN
from store.trials.outcomes import load_records


@dataclass(frozen=True, slots=True)
class Result:
    headline: str
    detail: str
    stats: Sequence[Stat] = ()
    beside: Section | None = None
    no_models: bool = False  # though they would have been shown


def result_of(service: Service, play: Play) -> Result:
    suite = suite_of(play)
    if not play.done:
        return Result("There is nothing to score.", f"The play ended before the first {suite.unit} did.")
    with service.engine.connect() as connection:
        shown = play.invitation_id is None or get_invitation(connection, play.invitation_id).show_models
        peers = find_peers(connection, play) if shown else {}
    records = load_records(service.engine, {play.entrant_id: play.label})
    answered = {each.item for each in records}
    for entrant_id, peer in peers.items():
        records += records_on(service.engine, entrant_id, peer.label, answered)
    scores = scorer_of(suite).score([EntrantInfo(play.label, HUMAN, "human"), *peers.values()], records)
    own, *models = scores.models
    baselines = scores.cohort.get("baselines", [])
    headline, detail = pages_of(suite).play_verdict(own, baselines)
    stats = [
        Stat(column(each), Cell(Estimate(**each.of(own)), each.style)) for each in measures_of(suite).values()
    ]
    beside = _beside(play, own, models, baselines) if models or baselines else None
    return Result(headline, detail, stats, beside, no_models=shown and not models)


def _beside(play: Play, own: Row, models: list[Row], baselines: list[Row]) -> Section:
    suite = suite_of(play)
    measures = measures_of(suite)
    lead = next(iter(measures))

    def metrics(row: Row) -> dict[str, Estimate]:
        return {name: Estimate(**each.of(row)) for name, each in measures.items()}

    def tags(row: Row) -> list[Tag]:
        return [KINDS["simulated"]] if row["entrant_kind"] == "simulated" else []

    lines = [
        Line(Cell("You", tags=[KINDS["human"]]), metrics(own), "info"),
        *(Line(Cell(row["label"], tags=tags(row)), metrics(row)) for row in models),
        *(Line(Cell(row["label"], tags=[Tag("baseline")]), metrics(row)) for row in baselines),
    ]
    lines.sort(key=lambda line: (line.metrics[lead].value is None, -(line.metrics[lead].value or 0)))
    notes = [f"{row['label']}: {row['description']}" for row in baselines]
    if any(map(tags, models)):
        notes.append("A simulated respondent is a program with set habits, not a language model.")
    if len(models) == MAX_PEERS:
        notes.append(f"At most {MAX_PEERS} models are shown: those that ran most recently.")
    return Section(
        "beside",
        "Beside the models"
        if models
        else f"Beside {'two' if len(baselines) == 2 else 'the'} computed players",
        f"Everyone is scored on the same {count(play.done, suite.unit)}. Under each number is its "
        "95% interval.",
        table=table_of(suite, "Player", lines, explained=False),
        notes=notes,
    )
