from itertools import combinations, permutations

import numpy as np
import pytest

from jaxtopics import InputError
from jaxtopics.ensemble import (
    Matching,
    align,
    composite_topics,
    mdkp,
    merge,
    select_topics,
    topic_stability,
    word_stability,
)


def test_alignment_undoes_any_shuffle():
    random = np.random.default_rng(0)
    weights, orders = random.dirichlet([0.2] * 8, 300), np.array([random.permutation(8) for _ in range(4)])
    columns = align(np.stack([weights[:, order] + random.normal(0, 0.05, weights.shape) for order in orders]))
    np.testing.assert_array_equal(np.take_along_axis(orders, columns, 1), [orders[0]] * 4)


def test_leftovers_that_are_matched_by_force_are_not_merged():
    themes = np.arange(400) % 4
    # The last seed has theme 3 as a topic of its own, where the others have theme 2.
    weights = np.eye(3)[np.array([[0, 1, 2, 0], [0, 1, 2, 0], [0, 1, 1, 2]])[:, themes]]
    matching = Matching(weights.swapaxes(1, 2))
    columns, agrees = matching.columns, matching.agreement()
    assert np.argwhere(~agrees).tolist() == [[2, 2]]
    np.testing.assert_allclose(merge(weights, np.where(agrees, columns, -1))[3], [1, 0, 0], atol=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_two_seeds_are_matched_as_brute_force_on_their_correlations_would(seed):
    random = np.random.default_rng(seed)
    weights = random.dirichlet(random.uniform(0.1, 9, 5), (2, 60))
    correlations = np.corrcoef(*weights.swapaxes(1, 2))[:5, 5:]
    best = max(permutations(range(5)), key=lambda order: correlations[range(5), order].sum())
    np.testing.assert_array_equal(align(weights), [range(5), best])


def test_a_constant_topic_is_left_over_and_spoils_no_match():
    weights = np.random.default_rng(0).dirichlet([0.3] * 4, 999)
    other = weights[:, ::-1].copy()
    other[:, 0] = 0.1
    np.testing.assert_array_equal(align(np.stack([weights, other])), [[0, 1, 2, 3], [3, 2, 1, 0]])


def test_stability():
    first, second = [list("abcd"), list("efgh")], [list("efgh"), list("abxy")]
    assert word_stability(first, second) == 0.75
    np.testing.assert_allclose(topic_stability([first, second[::-1], first]), [2 / 3, 1])
    np.testing.assert_allclose(topic_stability([[[], ["a"], []], [[], ["a", "b"], ["c"]]]), [1, 0.5, 0])
    assert np.isnan(topic_stability([first])).all()


@pytest.mark.parametrize("core", [2, 12])
@pytest.mark.parametrize("seed", range(5))
def test_the_knapsack_is_optimal_or_its_gap_covers_the_shortfall(seed, core, monkeypatch):
    monkeypatch.setattr(mdkp, "CORE", core)
    random = np.random.default_rng(seed)
    candidates, scores = (
        [random.choice(list("abcdefghijklmn"), 3, replace=False).tolist() for _ in range(16)],
        random.random(16),
    )
    allowed = [own for own in combinations(range(16), 4) if len({word for i in own for word in candidates[i]}) >= 11]
    best = max(scores[list(own)].sum() for own in allowed)
    chosen, gap = select_topics(candidates, scores, 4, uniqueness=0.9)
    assert tuple(chosen) in allowed
    assert scores[chosen].sum() * (1 + gap) >= best - 1e-9
    assert core == 2 or scores[chosen].sum() == pytest.approx(best)


def test_an_impossible_knapsack_is_named():
    with pytest.raises(InputError, match="Lower uniqueness"):
        select_topics([["a", "b"]] * 3, [1, 1, 1], 2)


def test_candidates_are_singles_pairs_and_sets_that_are_high_together():
    beta = np.zeros((6, 100))
    beta[[0, 2, 5], :3] = 1
    sets = composite_topics(beta, np.full((4, 6), 1 / 6))
    assert len(sets) == 6 + 15 + 1 and sets[-1] == (0, 2, 5)
