"""Writes filtered.json: filtered MRR and Hits@1, 3 and 10 by PyKEEN's evaluator, for preferential attachment.

Run with pykeen installed: python tests/oracles/filtered.py
"""

import json
from pathlib import Path

import numpy as np
import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models.baseline.models import EvaluationOnlyModel
from pykeen.triples import CoreTriplesFactory

NODES, TYPES = 25, 3
METRICS = ["inverse_harmonic_mean_rank", "hits_at_1", "hits_at_3", "hits_at_10"]

random = np.random.default_rng(1)
drawn = (random.random((500, 3)) ** [2, 1, 2] * [NODES, TYPES, NODES]).astype(int)
triples = torch.tensor(random.permutation(np.unique(drawn[drawn[:, 0] != drawn[:, 2]], axis=0)))
test, valid, train = triples[:40], triples[40:80], triples[80:]

links = torch.zeros(TYPES, NODES, NODES)
links[train[:, 1], train[:, 0], train[:, 2]] = 1
scores = links.sum(2, keepdim=True) * links.sum(1, keepdim=True)
# Linkcast never links a node to itself.
scores.diagonal(dim1=1, dim2=2).fill_(-1)


class Attachment(EvaluationOnlyModel):
    device = torch.device("cpu")

    def score_t(self, hr_batch: torch.Tensor, **_: object) -> torch.Tensor:
        return scores[hr_batch[:, 1], hr_batch[:, 0]]

    def score_h(self, rt_batch: torch.Tensor, **_: object) -> torch.Tensor:
        return scores[rt_batch[:, 0], :, rt_batch[:, 1]]


def measure(asked: torch.Tensor) -> list[float]:
    model = Attachment(CoreTriplesFactory.create(train, NODES, TYPES))
    results = RankBasedEvaluator().evaluate(
        model, asked, additional_filter_triples=[train, valid, test], batch_size=8, use_tqdm=False
    )
    return [results.get_metric(f"both.realistic.{metric}") for metric in METRICS]


def named(part: torch.Tensor) -> list[list[str]]:
    return [[f"n{source}", f"r{kind}", f"n{target}"] for source, kind, target in part.tolist()]


by_type = {f"r{kind}": measure(test[test[:, 1] == kind]) for kind in range(TYPES)}
stored = {"train": named(train), "valid": named(valid), "test": named(test), "metrics": {"all": measure(test), **by_type}}
Path(__file__).with_suffix(".json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")
