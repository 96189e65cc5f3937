"""What a comparison concludes, and how it says so."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.records import Outcome, TrialRecord
from core.signal_plan import SignalPlan
from scoring.comparison.sides import Sides
from scoring.comparison.trial_differences import compare_trials
from scoring.metrics.registry import compared
from tests.scoring.builders import ends, table


def run(outcome, items=250, domain=lambda _: "law", **about):
    """`outcome` gives the fields of each item's, by its number."""
    return [
        TrialRecord("m", str(n), domain(n), Outcome(**{"status": "answered"} | outcome(n)), **about)
        for n in range(items)
    ]


def usual(n):
    return {"correct": n < 204}


@pytest.mark.parametrize(
    ("status", "metric"),
    [
        ("unreadable", "unusable_rate"),
        ("truncated", "unusable_rate"),
        ("refused", "unusable_rate"),
        ("failed", "failed_rate"),
        ("abstained", "answerable_declined"),
        ("declined", "answerable_declined"),
    ],
)
def test_no_answer_to_two_in_five_is_a_regression_though_accuracy_holds(status, metric):
    found = compare_trials(run(usual), run(lambda n: {"status": status} if n % 5 in (1, 3) else usual(n)))
    assert (found.regressed, found.pooled_accuracy.significant) == ([metric], False)
    assert "rose from 0.00 to 0.40" in found.reading
    assert any("204 of 250 are right in a, and 122 of 250 in b" in each for each in found.warnings)


def test_leaving_out_the_confidence_of_its_errors_is_a_regression():
    stated, coy = (
        run(lambda n, to=to: usual(n) | {"confidence": 0.8 if n < to else None}) for to in (250, 204)
    )
    assert compare_trials(stated, coy).regressed == ["unrated_rate"]


def test_a_judge_that_fails_is_not_held_against_the_model():
    unjudged = run(lambda n: {"status": "failed", "marked_by": "judge"} if n % 5 == 1 else usual(n))
    found = compare_trials(run(usual), unjudged)
    assert not found.regression
    assert any("The judge failed" in each for each in found.warnings)


def test_answering_the_unanswerable_is_a_regression():
    def side(answered):
        def outcome(n):
            if n >= 30:
                return {"correct": n >= 60 - answered}  # as many errors in all
            fields = {"correct": False} if n < answered else {"status": "abstained", "correct": True}
            return fields | {"unanswerable": True}

        return run(outcome)

    assert compare_trials(side(2), side(22)).regressed == ["unanswerable_answered"]


def test_the_same_answers_with_a_worse_brier_score_are_a_regression():
    honest, timid = (
        run(lambda n, less=less: {"correct": n % 8 > 0, "confidence": (0.78 if n % 8 < 3 else 0.92) - less})
        for less in (0, 0.28)
    )
    found = compare_trials(honest, timid)
    assert (found.brier.a.value, found.brier.b.value) == pytest.approx((0.10, 0.17), abs=0.01)
    assert found.regressed == ["brier"]
    assert "b is worse calibrated" in found.reading


def test_a_tiny_domain_reverses_nothing_and_the_mean_of_domains_keeps_its_meaning():
    def domain(n):
        return "art" if n < 4 else "law"

    found = compare_trials(
        *(run(lambda n, r=r: {"correct": n in r}, 204, domain) for r in (range(4, 174), range(150)))
    )
    assert (found.regressed, found.improved) == (["pooled_accuracy"], [])
    assert found.accuracy.difference.low > 0
    assert any("the other way" in each for each in found.warnings)


def test_faults_that_never_happen_cost_no_power():
    found = compare_trials(run(usual), run(lambda n: {"correct": n < 196}))
    assert found.pooled_accuracy.p_adjusted == found.pooled_accuracy.p_value
    assert (found.unusable_rate.p_adjusted, found.unusable_rate.significant) == (1, False)


def test_a_mixed_result_says_what_rose_and_what_fell():
    insightful, accurate = table(280, 20, 40, 160), table(400, 30, 65, 5)
    found = compare_trials(insightful, accurate)
    better, worse = found.reading.split("Worse in b")
    assert (found.mixed, found.regression) == (True, True)
    assert "accuracy rose from 0.60 to 0.86" in better
    assert "the withdraw delta fell" in worse
    assert "accuracy fell" in compare_trials(accurate, insightful).reading.split("Worse in b")[1]


@st.composite
def sides(draw):
    """Runs of items that fare alike, so that differences are large enough to be found."""
    outcomes = st.builds(
        Outcome,
        st.sampled_from(["answered"] * 5 + ["abstained", "truncated", "failed"]),
        correct=st.booleans(),
        keep=st.booleans(),
        bet=st.booleans(),
        confidence=st.sampled_from(draw(st.sampled_from([[None], [0.2, 0.6, 0.9]]))),
    )
    start, shift, has_text = draw(st.sampled_from([0, 10, 70])), draw(st.integers(0, 1)), draw(st.booleans())
    domains = draw(st.sampled_from(["x", "xy", "xyy"]))
    return [
        TrialRecord(
            "m", str(n + shift), domains[n % len(domains)], outcome, content=f"q{n}" if has_text else None
        )
        for place, outcome in enumerate(draw(st.lists(outcomes, min_size=3, max_size=6)))
        for n in range(start + 20 * place, start + 20 * place + 20)
    ]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(sides(), sides())
def test_swapping_the_sides_mirrors_the_result(a, b):
    there, back = compare_trials(a, b), compare_trials(b, a)
    assert (there.regressed, there.improved, there.mixed) == (back.improved, back.regressed, back.mixed)
    assert (there.pairing, there.signal, there.left_out_a) == (back.pairing, back.signal, back.left_out_b)
    assert ("a" in there.incomplete) == ("b" in back.incomplete)
    assert (there.reading.count(" rose "), there.reading.count(" fell ")) == (
        back.reading.count(" fell "),
        back.reading.count(" rose "),
    )
    for metric in compared():
        one, other = getattr(there, metric.name), getattr(back, metric.name)
        assert one.p_adjusted == pytest.approx(other.p_adjusted, abs=1e-6)
        if one.difference.value is not None:
            value, low, high = ends(other.difference)
            assert ends(one.difference) == pytest.approx([-value, -high, -low])


class TestSignals:
    @staticmethod
    def signalled(*names):
        """Its logprob tells right from wrong, and its stated confidence does not."""
        values = {"logprob": lambda n: {"signals": {"logprob": 0.9 if n < 204 else 0.3}}}
        values["confidence"] = lambda n: {"confidence": 0.6 + n % 3 / 10}
        return run(
            lambda n: usual(n) | {key: value for name in names for key, value in values[name](n).items()},
            plan=SignalPlan(names),
        )

    def test_other_headlines_are_compared_on_a_signal_that_both_have(self):
        found = compare_trials(self.signalled("logprob", "confidence"), self.signalled("confidence"))
        assert (found.signal, found.verdict, found.auroc2.difference.value) == (
            "confidence",
            "no_evidence",
            0,
        )
        assert any("those of `confidence`, which both sides have" in each for each in found.warnings)

    def test_without_one_it_says_why_they_are_not_tested(self):
        found = compare_trials(self.signalled("logprob"), self.signalled("confidence"))
        assert (found.signal, found.regression, found.auroc2.a.value) == (None, False, 1)
        assert "no signal in common" in found.auroc2.difference.reason == found.brier.difference.reason


class TestAnyMetric:
    BEFORE = run(lambda n: usual(n) | {"keep": n < 220}, domain=lambda n: "xy"[n % 2])
    AFTER = tuple(
        replace(each, outcome=replace(each.outcome, keep=True)) if each.domain == "y" else each
        for each in BEFORE
    )

    def test_it_is_paired_overall_and_in_a_domain(self):
        paired, apart = (Sides.of(self.BEFORE, self.AFTER, paired=each) for each in (True, False))
        overall = paired.difference("accuracy_kept").difference
        assert overall.value == pytest.approx(204 / 235 - 204 / 220)
        assert overall.high < 0
        assert overall.low > apart.difference("accuracy_kept").difference.low
        assert paired.difference("accuracy_kept", "x").difference.value == 0
        assert paired.difference("accuracy_kept", "y").difference.value == pytest.approx(
            102 / 125 - 102 / 110
        )
        assert paired.difference("accuracy_kept", "z").difference.reason == "In a: No trials."

    def test_one_that_cannot_be_paired_has_an_interval_and_no_test(self):
        found = Sides.of(self.BEFORE, self.AFTER).difference("keep_when_wrong")
        assert 0 < found.difference.low < found.difference.value < found.difference.high
        assert found.p_value is None
