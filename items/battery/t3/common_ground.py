"""The director task (Keysar, Barr, Balin and Brauner 2000): a description covers only what both can see.

The level adds instructions that move things in and out of the director's view, each changing what the next
one refers to.
"""

from items.battery.kind import Draft
from items.battery.t3.wording import paragraphs, people, steps_at
from items.rng import Rng

# The things, the unit of their size, and the superlatives for the two ends.
_THINGS = (
    ("candle", "cm", "shortest", "tallest"),
    ("ball", "cm", "smallest", "largest"),
    ("pencil", "cm", "shortest", "longest"),
    ("bottle", "cl", "smallest", "biggest"),
)
_ORDINALS = ("", "second ", "third ")
_REQUESTS = ("Hand me the {}.", "Please pass me the {}.", "I would like the {}.")


def common_ground(rng: Rng, level: int, index: int) -> Draft:
    noun, unit, least, most = rng.choice(_THINGS)
    (who,) = people(rng, 1)
    open_count, covered_count = min(6, 2 + level // 2), min(4, 1 + level // 3)
    slots = rng.shuffled(range(1, open_count + covered_count + 1))
    visible, covered = slots[:open_count], slots[open_count:]
    sizes = rng.sample(range(5, 40), len(slots))
    swaps = steps_at(level, 70) - 1
    largest = rng.chance()
    if not swaps:  # the classic trial: the best match of all is the one that the director cannot see
        sizes.sort(reverse=not largest)
    size = dict(zip(slots, sizes, strict=True))
    shelf = [
        f"- Slot {slot} ({'covered' if slot in covered else 'open'}): {size[slot]} {unit}"
        for slot in sorted(slots)
    ]

    def describe(from_top: bool) -> tuple[str, int]:
        rank = rng.below(open_count // 2)
        slot = sorted(visible, key=size.__getitem__, reverse=from_top)[rank]
        return f"{_ORDINALS[rank]}{most if from_top else least} {noun}", slot

    orders = []
    hidden = None
    for _ in range(swaps):
        description, slot = describe(rng.chance())
        hidden = rng.choice([each for each in covered if each != hidden] or covered)
        size[slot], size[hidden] = size[hidden], size[slot]
        orders.append(f'"Swap the {description} with the one in slot {hidden}."')
    description, right = describe(largest)
    # After swaps a covered slot could be ruled out without following them.
    wrong = rng.choice([slot for slot in visible if slot != right] if swaps else covered)
    question = paragraphs(
        f"You and {who} face each other across a rack with one {noun} in each slot. You see every slot, but "
        f"some are covered on {who}'s side. {who} describes {noun}s by comparing only those that you can "
        "both see at that moment. The rack holds:",
        "\n".join(shelf),
        "\n".join([f"You carry out each of {who}'s instructions in turn:", *orders]) if orders else "",
        f'{who} {"then " if orders else ""}says, "{rng.choice(_REQUESTS).format(description)}" '
        "Which slot should you reach for?",
    )
    return Draft(question, f"Slot {right}", f"Slot {wrong}")
