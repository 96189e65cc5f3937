"""Competing cues to reference: pointing, gaze and naming in conflict (Jaswal and Hansen 2006).

Which cue a listener trusts more has to be inferred from earlier conflicts. The level adds cues between the
two that are tested, and rounds in which two cues agree, so that only other rounds show which one counted.
"""

from collections.abc import Sequence

from items.battery.kind import Draft
from items.battery.t3.wording import EVERYDAY, listed, paragraphs, people, steps_at
from items.rng import Rng

_SIGNALS = ("points at", "looks at", "names", "nods at", "taps")
_OPENINGS = (
    "{who} is a toddler playing a fetching game with adults.",
    "{who} is a robot that fetches whatever people seem to want.",
    "{who} is a dog that has been trained to fetch things.",
    "{who} is a new assistant, trying to work out what people want.",
)
_RULES = (
    "A cue is one kind of signal from one person. {who} ranks all cues in a fixed order of trust, without "
    "ties, and always follows the single most trusted cue given in a round."
)


def competing_cues(rng: Rng, level: int, index: int) -> Draft:
    rounds = steps_at(level, 40)
    # Cues above and below the tested two, so that neither always wins or always loses.
    margin = (rounds + 4) // 8
    who, *adults = people(rng, 2 + rounds // 3)
    cues = rng.sample([(adult, signal) for adult in adults for signal in _SIGNALS], rounds + 1)
    *objects, right, wrong = rng.sample(EVERYDAY, 8)
    notes = []
    for rank in range(rounds):
        taken, left = rng.sample(objects, 2)
        given = [(cues[rank], taken), (cues[rank + 1], left)]
        weaker = cues[rank + 2 : rank + 7]
        if weaker and rng.chance(0.8):
            given.append((rng.choice(weaker), taken))
        notes.append(f"- {_round(rng, given)}; {who} takes the {taken}.")
    test = _round(rng, [(cues[margin], right), (cues[rounds - margin], wrong)])
    question = paragraphs(
        f"{rng.choice(_OPENINGS)} {_RULES}".format(who=who),
        "\n".join(["So far:", *rng.shuffled(notes)]),
        f"Now {test}. Which will {who} take?",
    )
    return Draft(question, f"The {right}", f"The {wrong}")


def _round(rng: Rng, given: Sequence[tuple[tuple[str, str], str]]) -> str:
    acts = [(adult, f"{signal} the {thing}") for (adult, signal), thing in rng.shuffled(given)]
    if all(adult == acts[0][0] for adult, _ in acts):
        return f"{acts[0][0]} {listed([act for _, act in acts])}"
    return listed([f"{adult} {act}" for adult, act in acts])
