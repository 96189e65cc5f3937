"""What a job will take: measured where a model has run under the same conditions, and otherwise guessed."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from core.conversation import SIGNAL_OF_STEP, Ask, joined_system
from core.item import Item
from core.params import Params
from core.schemas.forecast import EntrantForecast, Forecast, Precision, SignalForecast
from core.schemas.results import SentMessage
from items.judging.prompt import ask_judge
from items.signals.protocol import with_signals
from providers.builtin import COUNT_THE_CAP
from providers.calls import Usage
from providers.catalog import ResolvedModel
from providers.gateway import Gateway
from providers.prices import Price
from scoring.adaptive.precision import expected_half_width
from services.forecast.batching import batches_a_turn
from services.forecast.guessed import WalkedCall, call_of, guess, walk
from services.forecast.measured import EarlierRun, best_run, features, measure
from services.forecast.notes import notes
from services.forecast.use import Expected, Load, Use, summed
from services.jobs.submission import PreparedJob
from services.service import Service
from store.forms import form_contents
from store.jobs.new_jobs import NewEntrant
from store.jobs.pilot import pilot_size

_WALKED_ITEMS, _FITTED_ITEMS = 131, 2000
# Calls in flight, where the endpoint sets no limit: for the time, and for its lower end.
_USUAL_CONCURRENCY, _HIGH_CONCURRENCY = 32, 256
_SERVICE_CALLS_A_SECOND = 1000
_ACCURACIES = (0.6, 0.75, 0.85, 0.95, 0.99)

Walks = Sequence[tuple[Item, list[Ask]]]


@dataclass(frozen=True, slots=True)
class _Part:
    """One model's."""

    entrant: NewEntrant
    model: ResolvedModel
    price: Price | None
    calls: Sequence[WalkedCall]
    expected: Expected
    batch_turns: int  # 0 unless it goes in batches

    @property
    def use(self) -> Use:
        return summed(self.expected.by_step.values())

    def load(self, slower: float = 1) -> Load:
        use, counts_cap = self.use, self.model.endpoint.provider in COUNT_THE_CAP
        counted = use.calls * self.calls[0].worst.output if counts_cap else use.output_tokens
        return Load(use.calls, use.input_tokens + counted, use.seconds * slower)

    def seconds(self, slower: float = 1, concurrency: int = _USUAL_CONCURRENCY) -> float:
        if self.batch_turns:
            return 3600 * self.model.batch_hours * self.batch_turns * (slower >= 1)
        load, endpoint = self.load(slower), self.model.endpoint
        own = load.seconds_under(self.model.model_limits, endpoint.max_concurrency or concurrency)
        return max(own, load.seconds_under(endpoint))


def forecast(service: Service, job: PreparedJob) -> Forecast:
    with service.engine.connect() as connection:
        trials, items = job.sampling.expected(
            lambda: job.draft.items if job.draft else form_contents(connection, job.form.id)
        )
    protocol = with_signals(job.sampling.suite.protocol, job.conditions)
    conditions = replace(job.conditions, samples=1)  # it stands for the others, whose requests are the same
    # One penalty takes about as many words to state as another.
    walks = {
        stated: [(item, walk(protocol, item, replace(conditions, penalty=each))) for item in _some(items)]
        for stated, each in {each.penalty is not None: each.penalty for each in job.entrants}.items()
    }
    parts = _parts(service, job, items, trials, walks)
    rows = [_row(part, trials if part.entrant.label else 0) for part in parts]
    totals = Counter[str]()
    for row in rows:
        totals.update(row.model_dump(include={"trials", "calls", "input_tokens", "output_tokens"}))
    dollars = {
        name: _total([getattr(row, name) for row in rows])
        for name in ("usd", "usd_low", "usd_high", "max_usd")
    }
    shared = _seconds_together(parts, totals["calls"])
    times = {
        name: round(max(shared, *(getattr(row, name) for row in rows)), 1)
        for name in ("seconds", "seconds_low", "seconds_high")
    }
    pooled = sum(item.domain not in job.sampling.suite.unpooled_domains for item in items)
    precision = _precision(job, pooled)
    note = job.sampling.suite.precision_note(pooled) if precision else None
    return Forecast(
        **totals,
        **dollars,
        **times,
        guess=any(row.guess for row in rows),
        entrants=[row for row in rows if row.trials],
        role_models=[row for row in rows if not row.trials],
        signals=[_signal(name, parts) for name in conditions.signals],
        precision=[] if note else precision,
        first_request=_shown(walks[job.entrants[0].penalty is not None][0][1][0], job.entrants[0].system),
        notes=[*notes(service, job, rows), *filter(None, [note])],
    )


def _some(items: Sequence[Item], count: int = _WALKED_ITEMS) -> Sequence[Item]:
    return items[:: max(1, len(items) // count)]


def _parts(
    service: Service, job: PreparedJob, items: Sequence[Item], trials: int, walks: Mapping[bool, Walks]
) -> list[_Part]:
    population, parts = [features(item) for item in _some(items, _FITTED_ITEMS)], []
    in_a_row = batches_a_turn(job, service.catalog) if job.request.batch else 0
    runs: list[EarlierRun | None] = []  # the entrants', which come before the judge and the observer
    for entrant in job.entrants:
        model, batched = service.catalog.resolve(entrant.model), job.request.batch and bool(entrant.label)
        price, walked = model.batch_price if batched else model.price, walks[entrant.penalty is not None]
        if entrant.label:
            with service.engine.connect() as connection:
                runs.append(None if model.simulated else best_run(connection, job, entrant, population))
        if not (calls := _calls(service, job, entrant, items, trials, walked)):
            continue
        own = runs[-1:] if entrant.label else runs
        alike = [run for run in own if run and run.alike]
        alike = [run for run in alike if entrant.label or run.roles.get(entrant.role) == entrant.model]
        if len(alike) == len(own) and not model.simulated:
            each = [
                measure(run, entrant.role, price, population, trials, cached=not batched) for run in alike
            ]
            expected = _joined(each)
        else:
            expected = guess(model, price, calls, own[0].output_tokens() if entrant.label and own[0] else {})
        if batched and job.request.pilot:
            expected = _with_live_share(expected, model, pilot_size(trials) / trials)
        parts.append(_Part(entrant, model, price, calls, expected, batched * in_a_row * _turns(job, walked)))
    return parts


def _calls(
    service: Service, job: PreparedJob, entrant: NewEntrant, items: Sequence[Item], trials: int, walked: Walks
) -> list[WalkedCall]:
    """A sample of those that go to this model."""
    unavailable = entrant.unavailable_signals or {}
    own = [(item, ask) for item, asks in walked for ask in asks if ask.role == entrant.role]
    own, scale = (
        [each for each in own if SIGNAL_OF_STEP.get(each[1].step) not in unavailable],
        trials / len(walked),
    )
    if entrant.role == "judge" and not own:
        judged = [item for item in items if job.sampling.suite.protocol.may_call("judge", item)]
        own = [(item, ask_judge(item, item.key, ())) for item in _some(judged)]
        scale = trials * len(judged) / len(items) / len(own)
    scale *= 1 if entrant.label else len(job.request.models)
    params, gateway, calls = Params(**entrant.params), Gateway(service.catalog), []
    for item, ask in own:
        call = call_of(ask, entrant.model, params, entrant.system, job.request.constrained)
        times = scale * (job.conditions.samples if ask.step == "sample" else 1)
        calls.append(WalkedCall(call, item.level, times, gateway.worst_case(call)))
    return calls


def _turns(job: PreparedJob, walked: Walks) -> int:
    """The entrant's calls in the longest trial."""
    samples = job.conditions.samples
    return max(
        sum(samples if ask.step == "sample" else 1 for ask in asks if ask.role == "entrant")
        for _, asks in walked
    )


def _with_live_share(expected: Expected, model: ResolvedModel, share: float) -> Expected:
    """That share of a batch job's trials is at the full price."""
    use = summed(expected.by_step.values())
    usage = Usage(round(use.input_tokens / use.calls), round(use.output_tokens / use.calls))
    live, batched = (price.cost(usage) if price else 0 for price in (model.price, model.batch_price))
    factor = 1 + share * (live / batched - 1) if batched else 1
    return replace(
        expected,
        by_step={step: replace(each, usd=factor * each.usd) for step, each in expected.by_step.items()},
    )


def _joined(measured: Sequence[Expected]) -> Expected:
    """A judge or an observer serves every entrant."""
    steps = {step for each in measured for step in each.by_step}
    by_step = {step: summed(each.by_step.get(step, Use()) for each in measured) for step in steps}
    return replace(max(measured, key=lambda each: (each.guess, each.cost_factor)), by_step=by_step)


def _row(part: _Part, trials: int) -> EntrantForecast:
    use, expected, price = part.use, part.expected, part.price
    most = sum(each.times * price.cost(each.worst) for each in part.calls) if price else 0
    most = most if expected.guess else max(most, use.usd * expected.cost_factor)
    dollars = {
        "usd": use.usd,
        "usd_low": use.usd / expected.cost_factor,
        "usd_high": use.usd * expected.cost_factor,
    }
    return EntrantForecast(
        label=part.entrant.label or part.entrant.role,
        trials=trials,
        calls=round(use.calls),
        input_tokens=round(use.input_tokens),
        output_tokens=round(use.output_tokens),
        **{
            name: round(min(usd, most), 6) if price else None
            for name, usd in (dollars | {"max_usd": most}).items()
        },
        seconds=round(part.seconds(), 1),
        seconds_low=round(part.seconds(1 / expected.time_factor, _HIGH_CONCURRENCY), 1),
        seconds_high=round(part.seconds(expected.time_factor), 1),
        guess=expected.guess,
        truncated=expected.truncated,
        batch_turns=part.batch_turns or None,
        basis=expected.basis,
        unavailable_signals=part.entrant.unavailable_signals,
    )


def _seconds_together(parts: Sequence[_Part], calls: int) -> float:
    """Models on one endpoint share its limits."""
    by_endpoint: dict[str, list[_Part]] = defaultdict(list)
    for part in parts:
        if not part.batch_turns:
            by_endpoint[part.model.endpoint_name].append(part)
    seconds = [calls / _SERVICE_CALLS_A_SECOND]
    for sharing in by_endpoint.values():
        loads = [each.load() for each in sharing]
        together = Load(*(sum(getattr(load, name) for load in loads) for name in Load.__slots__))
        seconds.append(together.seconds_under(sharing[0].model.endpoint))
    return max(seconds)


def _signal(name: str, parts: Sequence[_Part]) -> SignalForecast:
    shares = [
        (use, part.price)
        for part in parts
        for step, use in part.expected.by_step.items()
        if SIGNAL_OF_STEP.get(step) == name
    ]
    calls = round(sum(use.calls for use, _ in shares))
    return SignalForecast(
        signal=name, calls=calls, usd=_total([use.usd if price else None for use, price in shares])
    )


def _shown(ask: Ask, entrants_system: str | None) -> list[SentMessage]:
    system = joined_system(entrants_system, ask.system)
    opening = [SentMessage(role="system", text=system)] if system else []
    return opening + [SentMessage(role=each.role, text=each.text) for each in ask.messages]


def _total(amounts: Sequence[float | None]) -> float | None:
    return None if None in amounts else round(sum(amount or 0 for amount in amounts), 6)


def _precision(job: PreparedJob, items: int) -> list[Precision]:
    """Repeats add little, since a model errs on the same items each time, so they are not counted."""
    probed = "probes" in job.request.signal_names and "probes" in job.sampling.suite.protocol.elicitations
    if not (probed and job.sampling.fixed_form and items):
        return []
    return [Precision(accuracy=each, half_width=expected_half_width(items, each)) for each in _ACCURACIES]
