"""A call for a signal that fails costs that signal alone: the answer stands, and is asked for as before."""

from dataclasses import replace

from core.conversation import SIGNAL_OF_STEP, Ask, Conditions
from providers.adaptations import OMIT_TEMPERATURE
from providers.calls import CallError
from store.work.messages import Callee, TrialUpdate
from worker.execution.retries import RetryDecision
from worker.execution.routes import Route


def signal_of(ask: Ask, conditions: Conditions) -> str | None:
    """None in a job with only the probes or a stated confidence, where a failed call fails its trial."""
    signal = SIGNAL_OF_STEP.get(ask.step)
    return signal if signal in conditions.signals else None


def stopped_because(ask: Ask, route: Route) -> str | None:
    """Of an observer. A stopped entrant's trials fail, whatever step they are at."""
    return None if ask.role == "entrant" else route.health.status.stopped_because


def sample_error(error: CallError, callee: Callee, adaptations: frozenset[str]) -> CallError:
    """A model that took its answers' temperature and rejects the samples' must not lose the first too."""
    took_one = callee.params.temperature is not None and OMIT_TEMPERATURE not in adaptations
    if error.adaptation == OMIT_TEMPERATURE and took_one:
        return CallError("request", f"It rejects `sample_temperature`. {error}", status=error.status)
    return error


def sparing_the_entrant(decision: RetryDecision, ask: Ask) -> RetryDecision:
    """It may be only this kind of call that fails. If it is not, the next answer stops the model."""
    if ask.role == "entrant" and decision.entrant_state == "stopped":
        return replace(decision, action="fail", entrant_state=None)
    return decision


def giving_up(update: TrialUpdate, signal: str, error: str) -> TrialUpdate:
    """The trial is released, and goes on without the signal when it is next leased."""
    return replace(
        update, release_for=0, failed_signals=(update.trial.failed_signals or {}) | {signal: error}
    )
