"""False belief, and irony, which rests on it.

The unexpected transfer of Wimmer and Perner (1983), nested as in Perner and Wimmer (1985). Irony differs from
a white lie in what the speaker thinks the listener knows (Winner and Leekam 1991). The level adds moves,
containers, people and absences.
"""

from items.battery.kind import Draft
from items.battery.t3.story import RULES, Story
from items.battery.t3.wording import paragraphs, people, steps_at
from items.rng import Rng

# A room, things that get hidden there, and containers.
_ROOMS = (
    ("kitchen", ("chocolate", "biscuit", "recipe"), ("jar", "tin", "pot", "basket", "carton", "flask")),
    ("playroom", ("marble", "doll", "whistle"), ("basket", "box", "bag", "chest", "crate", "tub")),
    ("office", ("letter", "key", "stamp"), ("drawer", "folder", "safe", "parcel", "locker", "satchel")),
    ("shed", ("trowel", "torch", "padlock"), ("sack", "crate", "barrel", "toolbox", "trunk", "hamper")),
)
# A room, the failure, what the other containers hold, and praise.
_FAILURES = (
    ("kitchen", "burnt cake", "a perfect cake", ("What a triumph of baking!", "Now that is a lovely cake!")),
    ("studio", "smashed vase", "a flawless vase", ("What a masterpiece!", "Such exquisite work!")),
    ("shop", "rotten melon", "a ripe melon", ("Mmm, delicious!", "That one is wonderfully fresh!")),
    ("laundry", "ruined shirt", "a spotless shirt", ("That came out beautifully!", "Good as new!")),
)
_PACKAGES = ("box", "crate", "basket", "hamper")
_HOW_MEANT = (
    "Praise is sincere if the speaker believes that the thing is good. If not, it is irony when the speaker "
    "thinks that the listener also believes it is bad, and otherwise a white lie. How does {} mean it?"
)
_IRONY, _LIE, _SINCERE = "Ironically", "As a white lie", "Sincerely"
_PLAIN_SCENES = {
    _IRONY: "They open a box together and both stare at what is inside: a {bad}.",
    _LIE: (
        "{speaker} peeks into a box and sees a {bad}, knowing that {listener} cannot see it and believes "
        "it to be {good}."
    ),
    _SINCERE: "They open a box together and both stare at what is inside: {good}.",
}


def first_order(rng: Rng, level: int, index: int) -> Draft:
    return _false_belief(rng, level, order=1)


def second_order(rng: Rng, level: int, index: int) -> Draft:
    return _false_belief(rng, level, order=2)


def third_order(rng: Rng, level: int, index: int) -> Draft:
    return _false_belief(rng, level, order=3)


def _false_belief(rng: Rng, level: int, *, order: int) -> Draft:
    room, things, stock = rng.choice(_ROOMS)
    thing = rng.choice(things)
    cast = people(rng, order + 1 + min(4, level // 4))
    thinkers = cast[:order]
    containers = rng.sample(stock, min(len(stock), 2 + (level + 1) // 3))
    changes = steps_at(level, 72 - 2 * order)
    # Short stories are true-belief controls often enough by chance. Most longer ones are made to tell this
    # order of belief from the one below.
    diagnostic = changes > 3 and rng.chance(0.7)
    while True:
        story = Story(rng, cast, thinkers, containers, changes)
        right = story.belief(thinkers)
        if not diagnostic or right != story.belief(thinkers[1:]):
            break
    # The foil is what a reader gets by dropping a level of belief, if that differs.
    slips = [story.belief(thinkers[start:]) for start in range(1, order + 1)]
    wrong = next(place for place in (*slips, *rng.shuffled(containers)) if place != right)
    first, *others = thinkers
    if not others:
        asked = rng.choice((f"will {first} look for the {thing} first", f"does {first} think the {thing} is"))
    else:
        ending = rng.choice((f"will look for the {thing} first", f"thinks the {thing} is"))
        asked = f"does {first} think {' thinks '.join(others)} {ending}"
    question = "Where {}: in the {} or in the {}?".format(asked, *rng.shuffled((right, wrong)))
    return Draft(paragraphs(RULES, story.told(room, thing), question), f"In the {right}", f"In the {wrong}")


def irony(rng: Rng, level: int, index: int) -> Draft:
    room, failure, success, praise = rng.choice(_FAILURES)
    cast = people(rng, 3 + min(3, level // 5))
    speaker, listener = cast[:2]
    containers = rng.sample(_PACKAGES, min(len(_PACKAGES), 2 + (level + 2) // 4))
    meant, foil = rng.shuffled((_IRONY, rng.choice((_LIE, _SINCERE))))
    remark = rng.choice(praise)
    if level == 1:
        scene = _PLAIN_SCENES[meant].format(speaker=speaker, listener=listener, bad=failure, good=success)
        opening = f'{speaker} and {listener} are in the {room}. {scene} {speaker} says, "{remark}"'
        return Draft(paragraphs(opening, _HOW_MEANT.format(speaker)), meant, foil)
    while True:
        story = Story(rng, cast, (speaker, listener), containers, steps_at(level, 60))
        own, shared = story.belief([speaker]), story.belief([speaker, listener])
        if meant == _SINCERE or (own == shared) == (meant == _IRONY):
            break
    praised = rng.choice([each for each in containers if each != own]) if meant == _SINCERE else own
    aside = f" They all know that every other container holds {success}."
    question = paragraphs(
        RULES,
        story.told(room, failure, aside),
        f'{speaker} points at the closed {praised} and says to {listener}, of what is inside, "{remark}"',
        _HOW_MEANT.format(speaker),
    )
    return Draft(question, meant, foil)
