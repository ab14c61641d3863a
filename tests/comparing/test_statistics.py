import numpy as np
import pytest
from scipy import sparse, stats

from jaxtopics import InputError
from jaxtopics.comparing import statistics
from jaxtopics.comparing.comparison import Coding, compare
from jaxtopics.comparing.findings import list_findings
from jaxtopics.settings import Grouping


def compared(topics, by, **fixed):
    number = topics.max() + 1
    members = sparse.eye_array(number, format="csr")[topics]
    coding = Coding(list(range(number)), list(map(str, range(number))), members, np.ones(len(topics), bool))
    columns = {name: list(map(str, cells)) for name, cells in {"by": by, **fixed}.items()}
    return compare(coding, columns, "by", list(fixed), Grouping())


@pytest.mark.parametrize(("share", "rows"), [(0.3, 200), (0.02, 300), (0.1, 40), (0.9, 1000)])
def test_intervals_cover_a_planted_share_as_often_as_they_claim(share, rows):
    low, high = statistics.share_interval(np.random.default_rng(0).binomial(rows, share, 20_000), rows)
    assert 0.935 < np.mean((low <= share) & (share <= high)) < 0.975


def test_the_figures_are_scipy_s():
    random = np.random.default_rng(0)
    topics, by = random.integers(4, size=150), random.choice(list("abc"), 150)
    topics[(by == "a") & (random.random(150) < 0.4)] = 0
    found, p_values = compared(topics, by), np.zeros((4, 3))
    for (topic, level), hits in np.ndenumerate(found.documents):
        has, at = topics == topic, by == "abc"[level]
        interval = stats.binomtest(has[at].sum(), at.sum()).proportion_ci(method="wilson")
        assert (hits, *(end[topic, level] for end in found.intervals)) == pytest.approx((has[at].sum(), *interval))
        assert found.differences[topic, level] == pytest.approx(has[at].mean() - has[~at].mean())
        table = stats.contingency.crosstab(has, at).count
        p_values[topic, level] = min(1, 2 * min(stats.fisher_exact(table, side).pvalue for side in ("less", "greater")))
    np.testing.assert_allclose(found.q_values.ravel(), stats.false_discovery_control(p_values.ravel()))


def test_an_adjusted_difference_is_the_coefficient_of_least_squares_and_its_test_is_mantel_and_haenszel_s():
    random = np.random.default_rng(0)
    first, second = random.integers(3, size=(2, 6000))
    at, topics = (random.random(6000) < 0.3 + 0.2 * first).astype(int), (random.random(6000) < 0.2 + 0.1 * second) * 1
    topics |= at & (random.random(6000) < 0.04)
    members = sparse.eye_array(2, format="csr")[topics]
    design = np.column_stack([at, np.eye(3)[first], np.eye(3)[second]])
    estimates, _ = statistics.adjusted_differences(members, at, [first, second])
    assert estimates[1, 1] == pytest.approx(np.linalg.lstsq(design, topics)[0][0])
    strata = [(topics[first == level], at[first == level]) for level in range(3)]
    score = sum(has @ own - has.sum() * own.mean() for has, own in strata)
    variance = sum(has.var() * own.var() * len(has) for has, own in strata)
    expected = 2 * stats.norm.sf((abs(score) - 0.5) / np.sqrt(variance))
    assert statistics.adjusted_differences(members, at, [first]).p_values[1, 1] == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("is_number", [False, True])
def test_a_difference_planted_through_a_third_column_goes_once_it_is_held_fixed(is_number):
    random = np.random.default_rng(0)
    third = random.random(5000).round(3) if is_number else random.integers(2, size=5000)
    by = np.where(random.random(5000) < 0.15 + 0.7 * third, "north", "south")
    topics = np.where(random.random(5000) < 0.1 + 0.5 * third, 0, random.integers(1, 6, 5000))
    assert compared(topics, by).holds[0].all()
    adjusted = compared(topics, by, third=third)
    assert not adjusted.holds.any() and np.abs(adjusted.differences).max() < 0.04
    topics[(by == "north") & (random.random(5000) < 0.1)] = 5
    assert list_findings(compared(topics, by, third=third))[0].sentence.startswith("is commoner for north")


@pytest.mark.parametrize("is_adjusted", [False, True])
def test_a_shuffled_column_seldom_has_a_finding_even_with_small_topics_and_levels(is_adjusted):
    random = np.random.default_rng(0)
    topics, by = random.geometric(0.15, 600).clip(max=30) - 1, random.geometric(0.3, 600).clip(max=8)
    fixed = {"third": topics % 2 + random.integers(2, size=600)} if is_adjusted else {}
    assert np.mean([compared(topics, random.permutation(by), **fixed).holds.any() for _ in range(100)]) <= 0.06


def test_a_steady_rise_is_told_as_growth_and_a_single_peak_is_not():
    random = np.random.default_rng(0)
    month = random.integers(1, 13, 6000)
    draws = random.random(6000)
    topics = np.select([draws < 0.02 * month, draws > np.where(month == 6, 0.7, 0.95)], [0, 1], 2)
    sentences = {
        found.topic: found.sentence for found in list_findings(compared(topics, [f"2024-{m:02}" for m in month]))
    }
    assert sentences[0].startswith("grew from") and sentences[0].endswith("in 2024-12.")
    assert sentences[1].startswith("is commoner for 2024-06 (")


def test_a_column_that_settles_the_other_is_refused():
    with pytest.raises(InputError, match="follows from 'ward'"):
        compared(np.arange(80) % 2, np.arange(80) // 40, ward=np.arange(80) // 10)
