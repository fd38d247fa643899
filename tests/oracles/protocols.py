"""Writes protocols.json: scikit-learn's NDCG, and Hits@K and MRR by OGB's evaluator, on scores with many ties.

Run with numpy, pandas, scikit-learn and ogb installed: python tests/oracles/protocols.py
"""

import json
import runpy
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, ndcg_score, roc_auc_score

# The evaluator's own file needs no PyTorch, where its package does.
Evaluator = runpy.run_path(str(distribution("ogb").locate_file("ogb/linkproppred/evaluate.py")))["Evaluator"]

USERS, ITEMS = 12, 30
OBSERVED, HIDDEN = 1, 2

random = np.random.default_rng(1)
kinds = random.choice(3, size=(USERS, ITEMS), p=[0.65, 0.2, 0.15])
# An item without any link would not be in the network.
kinds[0, (kinds == 0).all(axis=0)] = OBSERVED
scores = random.integers(0, 6, size=kinds.shape) + (kinds == HIDDEN) * random.integers(0, 3, size=kinds.shape)
positives, negatives = scores[kinds == HIDDEN].astype(float), scores[kinds == 0].astype(float)


def ndcg(k: int) -> float:
    rows = [(own[own != OBSERVED] == HIDDEN, row[own != OBSERVED]) for own, row in zip(kinds, scores)]
    return float(np.mean([ndcg_score([truth], [row], k=k) for truth, row in rows if truth.any()]))


def hits(k: int) -> float:
    evaluator = Evaluator("ogbl-collab")
    evaluator.K = k
    return evaluator.eval({"y_pred_pos": positives, "y_pred_neg": negatives})[f"hits@{k}"]


class Rows(np.ndarray):
    """The evaluator's NumPy branch for MRR spells sum's axis as PyTorch does."""

    def sum(self, dim: int) -> np.ndarray:
        return np.asarray(self).sum(axis=dim)


rivals = np.tile(negatives, (len(positives), 1)).view(Rows)
ranked = Evaluator("ogbl-citation2").eval({"y_pred_pos": positives, "y_pred_neg": rivals})
truth, candidates = kinds[kinds != OBSERVED] == HIDDEN, scores[kinds != OBSERVED]
expected = {
    "kinds": kinds.tolist(),
    "scores": scores.tolist(),
    "ndcg": {k: ndcg(k) for k in (1, 3, 10, 50)},
    "hits": {k: hits(k) for k in (1, 50, 100, 200, 1000)},
    "mrr": float(ranked["mrr_list"].mean()),
    "auc": roc_auc_score(truth, candidates),
    "averagePrecision": average_precision_score(truth, candidates),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(expected) + "\n")
