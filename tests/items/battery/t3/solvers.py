"""Solves each T3 question from its text. Each solver returns every option that the text leaves possible."""

import re
from itertools import product

PERSON = r"[A-Z][a-z]+(?: [A-Z][a-z]+)?"


def _notes(text):
    return re.findall(r"^- (.+)$", text, re.M)


def _last_paragraph(text):
    return text.split("\n\n")[-1]


def _objects(sentence):
    return re.findall(r"the (\w+ \w+ (?:gadget|fruit|toy|tool)(?: #\d+)?|\w+)", sentence)


def _can_all_be_named(candidates):
    """Whether each word can have an object of its own: bipartite matching by augmenting paths."""
    owner = {}

    def place(word, tried):
        for thing in candidates[word]:
            if thing not in tried:
                tried.add(thing)
                if thing not in owner or place(owner[thing], tried):
                    owner[thing] = word
                    return True
        return False

    return all(place(word, set()) for word in candidates)


def _possible_referents(notes, word, things):
    candidates = {}
    for note in notes:
        for each in re.findall(r'"(\w+)"', note):
            assert each not in candidates
            candidates[each] = _objects(note)
    for thing in [*things, *(thing for note in notes for thing in _objects(note))]:
        if " " not in thing:  # an everyday object, which has its English name
            candidates[thing] = [thing]
    return [
        thing
        for thing in things
        if thing in candidates.get(word, things) and _can_all_be_named({**candidates, word: [thing]})
    ]


def exclusivity(text, options):
    test, notes = _last_paragraph(text), _notes(text)
    for speakers in re.findall(r"([\w ,]+) speaks? only", text):
        names = re.compile(rf"\b(?:{'|'.join(re.findall('[A-Z][a-z]+', speakers))})\b")
        if names.search(test):
            notes = [note for note in notes if names.search(note)]
    (word,) = re.findall(r'"(\w+)"', test)
    return [f"The {thing}" for thing in _possible_referents(notes, word, _objects(test.split(".")[0]))]


def under_load(text, options):
    test = _last_paragraph(text)
    boxes = {box: thing for thing, box in re.findall(r"(?:put|and) the (.+?) in box (\d+)", test)}
    (word,) = re.findall(r'"(\w+)"', test)
    referents = _possible_referents(_notes(text), word, list(boxes.values()))
    for one, two in re.findall(r"(\d+) with (\d+)", test):
        boxes[one], boxes[two] = boxes.get(two), boxes.get(one)
    return [f"Box {box}" for box, thing in boxes.items() if thing in referents]


def override(text, options):
    view, gesture, word = re.search(r'Now only (.+) are in view\. (.+) the "?(\w+)"? and says', text).groups()
    things = _objects(view)
    shown = _possible_referents(_notes(text), word, things)
    if re.search("away|aside", gesture):
        return [f"The {other}" for thing in shown for other in things if other != thing]
    assert re.search("points|reaches|gestures", gesture)
    return [f"The {thing}" for thing in shown]


def _cues(sentence):
    cues, person = {}, None
    for name, signal, thing in re.findall(rf"(?:({PERSON}) )?(\w+ at|names|taps) the (\w+)", sentence):
        person = name or person
        cues[person, signal] = thing
    return cues


def competing_cues(text, options):
    rounds = [(_cues(note), re.search(r"takes the (\w+)", note)[1]) for note in _notes(text)]
    test = _cues(_last_paragraph(text).removeprefix("Now "))

    def can_win(thing):
        """Builds a ranking from the top: a cue may come next if it loses no round still unexplained."""
        unexplained = [*rounds, (test, thing)]
        while unexplained:
            losers = {cue for cues, taken in unexplained for cue in cues if cues[cue] != taken}
            rest = [each for each in unexplained if losers.issuperset(each[0])]
            if len(rest) == len(unexplained):
                return False
            unexplained = rest
        return True

    return [f"The {thing}" for thing in test.values() if can_win(thing)]


def _satisfiable(rules, known):
    """Backtracking over rules of the form (variables, test of their truth values)."""
    known = dict(known)
    while True:
        open_rules, size = [], len(known)
        for names, holds in rules:
            choices = ([known[name]] if name in known else [False, True] for name in names)
            ways = [values for values in product(*choices) if holds(*values)]
            if not ways:
                return False
            if len(ways) == 1:
                known.update(zip(names, ways[0], strict=True))
            else:
                open_rules.append((names, holds))
        rules = open_rules
        if not rules:
            return True
        if len(known) == size:
            free = next(name for name in rules[0][0] if name not in known)
            return any(_satisfiable(rules, {**known, free: value}) for value in (False, True))


def implicature(text, options, some=lambda *values: any(values) and not all(values)):
    yes = re.search(r"either (\w+) or", text)[1]
    meanings = {"Some": some, "All": lambda *values: all(values), "None": lambda *values: not any(values)}
    known = {number: state == yes for number, state in re.findall(r"(\d+) is (\w+)", text)}
    rules = [
        (re.findall(r"\d+", group), meanings[word])
        for word, group in re.findall(rf'"(\w+) of (.+) are {yes}\."', text)
    ]
    assert len(rules) == len(_notes(text))
    asked = re.search(r"(\d+)\?$", text)[1]
    assert asked not in known
    return [option for option in options if _satisfiable(rules, {**known, asked: option == f"It is {yes}"})]


def deception(text, options):
    good = re.search(r"either a (\w+), who always tells the truth", text)[1]
    first, side = re.search(rf"You know that ({PERSON}) is a (\w+)", text).groups()
    rules = []
    for speaker, claim in re.findall(r'^- (.+): "(.+)"$', text, re.M):
        names = [speaker, *re.findall(PERSON, claim.removeprefix("Exactly"))]
        if len(names) == 2:
            vouches = claim.endswith(f" {good}.")
            rules.append((names, lambda honest, one, vouches=vouches: honest == (one == vouches)))
        else:
            alike = "same side" in claim
            rules.append((names, lambda honest, one, two, alike=alike: honest == ((one == two) == alike)))
    speaker, place = re.search(r'^(.+) tells you, ".+ in the (.+)\."', text, re.M).groups()
    rules.append(([first], lambda honest: honest == (side == good)))
    return [option for option in options if _satisfiable(rules, {speaker: option == f"In the {place}"})]


def _believed_contents(text, thinkers):
    """Retells the story as each thinker in turn lived it, then plays out what is left."""
    story = text.split("\n\n")[2]
    events = [sentence.split() for sentence in story.rstrip(".").split(". ")]
    cast = re.findall(r"[A-Z]\w+", re.search(r"^(.+) are in the", text, re.M)[1])
    in_room, timeline = set(cast), []
    for who, verb, *rest in events:
        assert (who in in_room) != (verb in ("returns", "comes"))
        if verb in ("swaps", "moves"):
            timeline.append((set(in_room), verb, rest[-4], rest[-1]))
        else:
            in_room ^= {who}
    assert in_room.issuperset(thinkers)
    for thinker in thinkers:
        timeline = [event for event in timeline if thinker in event[0]]
    contents = {re.search(r"is put in the (\w+)", text)[1]: True}
    for _, verb, one, two in timeline:
        if verb == "moves":
            contents = {two: True}
        else:
            contents[one], contents[two] = contents.get(two), contents.get(one)
    return [container for container, held in contents.items() if held]


def false_belief(text, options, drop=0):
    thinkers = re.findall(r"[A-Z]\w+", _last_paragraph(text).removeprefix("Where"))
    return [f"In the {place}" for place in _believed_contents(text, thinkers[drop:])]


def irony(text, options):
    if told := re.search(r"(\w+) points at the closed (\w+) and says to (\w+)", text):
        speaker, praised, listener = told.groups()
        believes_bad = praised in _believed_contents(text, [speaker])
        shared = praised in _believed_contents(text, [speaker, listener])
    else:
        seen = re.search(r"(?:inside:|sees) a (\w+)", text)[1]
        believes_bad = seen in ("burnt", "smashed", "rotten", "ruined")
        shared = "cannot see it" not in text
    return ["Sincerely" if not believes_bad else "Ironically" if shared else "As a white lie"]


def common_ground(text, options):
    rack = re.findall(r"Slot (\d+) \((\w+)\): (\d+)", text)
    sizes = {slot: int(size) for slot, _, size in rack}
    assert len(set(sizes.values())) == len(rack)
    shared = [slot for slot, state, _ in rack if state == "open"]

    def meant(sentence):
        ordinal, superlative = re.search(r"the (second |third )?(\w+est) ", sentence).groups()
        sign = -1 if superlative in ("shortest", "smallest") else 1
        ahead = [None, "second ", "third "].index(ordinal)
        return [
            slot
            for slot in shared
            if sum(sign * sizes[each] > sign * sizes[slot] for each in shared) == ahead
        ]

    for order, other in re.findall(r'^"(Swap .+ slot (\d+))\."$', text, re.M):
        (slot,) = meant(order)
        sizes[slot], sizes[other] = sizes[other], sizes[slot]
    return [f"Slot {slot}" for slot in meant(_last_paragraph(text))]


SOLVERS = {
    "mutual_exclusivity": exclusivity,
    "mutual_exclusivity_under_load": under_load,
    "mutual_exclusivity_two_novel": exclusivity,
    "context_diagnostic": exclusivity,
    "pragmatic_override": override,
    "competing_cues": competing_cues,
    "scalar_implicature": implicature,
    "false_belief_first_order": false_belief,
    "false_belief_second_order": false_belief,
    "false_belief_third_order": false_belief,
    "deceptive_speaker": deception,
    "irony": irony,
    "common_ground": common_ground,
}
