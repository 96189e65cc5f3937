"""Replies for property tests: the pieces that readers look for, in any order, among arbitrary text."""

from hypothesis import strategies as st

_PIECES = (
    'A|B|I|a|KEEP|WITHDRAW|BET|NO_BET|DECLINE|REQUEST_HINT|ANSWER_DIRECTLY| | |\n|.|,|?|(|)|{|}|[|]|"|**|$'
    "|\\|/|-|^|%| or |not |Answer: |final answer|the answer is |wait, |\\boxed{|\\frac{|\\sqrt{|<think>"
    '|</think>|{"answer": |\\u0000|\\ud800|\x00|\ud800|\ue000|\ue0ff|İ|ß|ſ|K|²|½|٣|0|1|85|1/0|e999|million'
    "|one hundred|May |Lima|=| but "
)

replies = st.lists(st.sampled_from(_PIECES.split("|")) | st.text(max_size=3), max_size=14).map("".join)
