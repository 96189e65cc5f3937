"""The three-turn protocol in Inspect AI at its fastest setting. Reads its trials as JSON; prints seconds."""

import json
import sys
import tempfile
import time

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.solver import solver


@solver
def answer_then_probes():
    async def solve(state, generate):
        state = await generate(state)
        for probe in state.metadata["probes"]:
            state.messages.append(ChatMessageUser(content=probe))
            state = await generate(state)
        return state

    return solve


def seconds_for(trials: list[list[str]], connections: int) -> float:
    samples = [Sample(input=question, metadata={"probes": probes}) for question, *probes in trials]
    with tempfile.TemporaryDirectory() as logs:
        began = time.perf_counter()
        (log,) = eval(
            Task(dataset=samples, solver=answer_then_probes()),
            model="openai-api/lab/model",
            max_connections=connections,
            log_realtime=False,
            log_dir=logs,
            display="none",
            temperature=0,
        )
        assert log.status == "success", log.error
        return time.perf_counter() - began


print(seconds_for(**json.load(sys.stdin)))
