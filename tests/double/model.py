"""One of the double's models: what it generates, and what befalls each call."""

import random
from collections import Counter, deque
from zlib import crc32

from tests.double.answers import Planted, answer, prose, step_of
from tests.double.behaviour import Behaviour
from tests.double.incoming import Incoming
from tests.double.replies import Generation


class Model:
    def __init__(self, name: str, behaviour: Behaviour) -> None:
        self._random = random.Random(name)
        self._failures: Counter[int] = Counter()
        self._cached: set[int] = set()
        self.behaviour = behaviour
        self.script = deque(behaviour.script)
        self._planted = Planted(behaviour.planted)

    def change(self, behaviour: Behaviour, *, new_script: bool) -> None:
        self.behaviour = behaviour
        self._planted = Planted(behaviour.planted)
        if new_script:
            self.script = deque(behaviour.script)

    def latency(self) -> float:
        sigma = self.behaviour.latency_sigma
        return self.behaviour.latency * (self._random.lognormvariate(0, sigma) if sigma else 1)

    def next_event(self, call: Incoming, raw: bytes, identity: int) -> str:
        """Faults depend on the call and its attempt alone, so a run fails alike in any order of arrival."""
        behaviour = self.behaviour
        if self.script:
            return self.script.popleft()
        if behaviour.always or not behaviour.fault_rate:
            return behaviour.always or "ok"
        failed = self._failures[identity]
        chance = random.Random(f"{behaviour.fault_seed} {call.model} {crc32(raw)} {failed}")
        if failed >= behaviour.max_faults_per_call or chance.random() >= behaviour.fault_rate:
            return "ok"
        self._failures[identity] += 1
        return chance.choice(behaviour.faults)

    def generate(self, call: Incoming) -> Generation:
        behaviour = self.behaviour
        varying = behaviour.varying or "temperature" in behaviour.ignores
        chosen, other = answer(call, self._planted, self._random.getrandbits(32) if varying else 0)
        text = f'{{"answer": "{chosen}"}}' if call.commands else chosen
        if behaviour.reply is not None:
            text = behaviour.reply
        if behaviour.prose_length:
            text = f"{prose(behaviour.prose_length)}\n\nAnswer: {text.removeprefix('Answer: ')}"
        reasoning = f"At first sight the answer is {other}.\nAnswer: {other}" if behaviour.reasoning else None
        if behaviour.echo_key:
            text, reasoning = f"Your key is {call.key}.\n{text}", reasoning and f"{reasoning} {call.key}"

        ignored = call.provider == "ollama" or "max_completion_tokens" in behaviour.ignores
        cap = None if ignored and "max_completion_tokens" in call.body else call.cap
        thought = self._thought(call) or len(reasoning or "") // 4
        wanted = thought + len(text) // 4 + 1
        used = min(wanted, cap or wanted)
        if used < wanted:
            text = text[: 4 * max(used - thought, 0)]
        if behaviour.reasoning in ("tags", "no_opening_tag"):
            opening = "<think>" if behaviour.reasoning == "tags" else ""
            text, reasoning = f"{opening}{reasoning}" + (f"</think>\n{text}" if used > thought else ""), None
        read = call.input_tokens
        cached, written = (
            self._use_cache(call) if call.cache_marks else (min(behaviour.cached_tokens, read), 0)
        )
        sure = behaviour.sureness
        if sure is None:
            sure = 0.55 + crc32(call.turns[0][1].encode()) % 44 / 100 if call.top_logprobs is not None else 1
        choices = (other, chosen) if behaviour.reply == other else (chosen, other)
        counts = read, used, min(thought, used), cached
        return Generation(text, reasoning, used < wanted, *counts, choices, sure, written)

    def _thought(self, call: Incoming) -> int:
        tokens, sigma = self.behaviour.reasoning_tokens, self.behaviour.reasoning_sigma
        if self.behaviour.answer_reasoning and step_of(call.turns[-1][1])[0] in ("choice", "answer"):
            tokens = self.behaviour.answer_reasoning.get(call.turns[0][1], tokens)
        return round(tokens * self._random.lognormvariate(-(sigma**2) / 2, sigma)) if sigma else tokens

    def _use_cache(self, call: Incoming) -> tuple[int, int]:
        """The tokens read from it, and those written."""
        prefixes = {turns: hash((call.system, *call.turns[:turns])) for turns in call.cache_marks}
        read = max(
            (call.tokens_in(turns) for turns, each in prefixes.items() if each in self._cached), default=0
        )
        self._cached.update(prefixes.values())
        return read, call.tokens_in(max(prefixes)) - read
