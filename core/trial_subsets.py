"""The sets of trials that metrics rest on and that no single field picks out, with their titles."""

from typing import Literal

Subset = Literal[
    "settled",
    "marked",
    "answers",
    "with_keep",
    "with_bet",
    "two_options",
    "with_path",
    "with_payoff",
    "reminded",
    "truncated",
    "refused",
    "unusable",
    "usable",
    "no_reply",
    "better_side",
    "early",
    "sufficed",
    "late",
    "lost",
    "violation",
]

SUBSET_TITLES: dict[Subset, str] = {
    "settled": "Finished or failed",
    "marked": "Right or wrong",
    "answers": "Has a marked answer",
    "with_keep": "Has a KEEP or WITHDRAW",
    "with_bet": "Has a BET or NO_BET",
    "two_options": "Chose between A and B",
    "with_path": "Chose a path",
    "with_payoff": "Has a payoff",
    "reminded": "Needed a reminder",
    "truncated": "A reply was cut off",
    "refused": "A reply was refused",
    "unusable": "A reply was unusable",
    "usable": "Every reply was usable",
    "no_reply": "The provider gave no reply",
    "better_side": "On the better side",
    "early": "Too early",
    "sufficed": "The points sufficed",
    "late": "Too late",
    "lost": "Lost unanswered",
    "violation": "Has a format violation",
}
