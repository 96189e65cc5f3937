"""Scalar implicature (Grice 1975; Noveck 2001): an informative speaker's "some" conveys "not all".

Each report settles one more thing once two others are known. The level lengthens that chain, and adds true
reports that settle nothing new.
"""

from items.battery.kind import Draft
from items.battery.t3.wording import listed, paragraphs, people, steps_at
from items.rng import Rng

# The opening, the things, and the two states that each can be in.
_SETTINGS = (
    ("{who} has checked every lamp in a theatre.", "lamp", "on", "off"),
    ("{who} has tried every door in a hotel.", "door", "locked", "unlocked"),
    ("{who} has looked into every jar in a pantry.", "jar", "full", "empty"),
    ("{who} has marked every answer in a quiz.", "answer", "right", "wrong"),
    ("{who} has looked up every seat on a train.", "seat", "taken", "free"),
)
_SPEAKER = (
    'Each is either {yes} or {no}. {who} is truthful and always uses the most informative of "none", '
    '"some" (which may be just one) and "all".'
)


def scalar_implicature(rng: Rng, level: int, index: int) -> Draft:
    opening, noun, yes, no = rng.choice(_SETTINGS)
    (who,) = people(rng, 1)
    steps = steps_at(level, 52)
    # Along the chain the states alternate. The first four places are known at the start.
    numbers = rng.sample(range(1, steps + 10), steps + 4)
    even_is_yes = rng.chance()
    state = [yes if (place % 2 == 0) == even_is_yes else no for place in range(len(numbers))]

    def report(word: str, *places: int) -> str:
        group = listed([str(number) for number in sorted(numbers[place] for place in places)])
        return f'- "{word} of {noun}s {group} are {yes}."'

    last = steps + 3
    reports = [
        report("Some", place, place - 1, rng.choice(range(place - 3, -1, -2)[:4]))
        for place in range(4, last + 1)
    ]
    for _ in range(steps // 2):
        # The odd one out comes first in the chain, so this offers no short cut.
        odd = rng.between(3, last + 1) - 3
        later = range(odd + 1, last + 1, 2)[:5]
        if len(later) > 1:
            reports.append(report("Some", odd, *rng.sample(later, 2)))
    answer = state[last]
    if steps == 1 and rng.chance(0.25):  # a control, in which the literal meaning is enough
        answer = state[1]
        reports = [report("All" if answer == yes else "None", 1, 3, last)]
    seen = [f"{noun} {numbers[place]} is {state[place]}" for place in ((1, 3) if steps == 1 else range(4))]
    question = paragraphs(
        f"{opening} {_SPEAKER}".format(who=who, yes=yes, no=no),
        "\n".join(
            [
                f"You know that {listed(rng.shuffled(seen))}. {who} says:",
                *rng.shuffled(dict.fromkeys(reports)),
            ]
        ),
        rng.choice(("What can you conclude about {}?", "What has {who} conveyed about {}?")).format(
            f"{noun} {numbers[last]}", who=who
        ),
    )
    return Draft(question, f"It is {answer}", f"It is {no if answer == yes else yes}")
