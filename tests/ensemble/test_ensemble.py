from itertools import combinations

import numpy as np
import pytest

from jaxtopics import InputError
from jaxtopics.ensemble import (
    agreement,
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
    columns = align(weights)
    agrees = agreement(weights, columns)
    assert np.argwhere(~agrees).tolist() == [[2, 2]]
    np.testing.assert_allclose(merge(weights, np.where(agrees, columns, -1))[3], [1, 0, 0], atol=1e-9)


def test_stability():
    first, second = [list("abcd"), list("efgh")], [list("efgh"), list("abxy")]
    assert word_stability(first, second) == 0.75
    np.testing.assert_allclose(topic_stability([first, second[::-1], first]), [2 / 3, 1])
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
