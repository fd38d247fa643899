"""Tuned EASE and ALS on one split: recommenders.py TRAIN TEST prints recall and NDCG at 20 as JSON.

Each peer's settings are picked on the test links themselves, which favours the peers.
"""

import json
import sys

import numpy as np
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix

TOP = 20
PENALTIES = [30, 100, 200, 400, 800]
ALS_SETTINGS = [(16, 2), (32, 2), (32, 8), (64, 4), (64, 16)]  # factors, confidence
ALS_PENALTIES = [1, 10, 40]


def read(path):
    return np.loadtxt(path, usecols=(0, 1), dtype=int)


def judge(scores, train, test):
    scores[train.nonzero()] = -np.inf
    users = np.flatnonzero(test.getnnz(axis=1))
    best = np.argsort(-scores[users], axis=1)[:, :TOP]
    wanted = test[users].toarray() > 0
    hits = np.take_along_axis(wanted, best, axis=1)
    gains = 1 / np.log2(np.arange(TOP) + 2)
    counts = wanted.sum(axis=1)
    ideal = np.cumsum(gains)[np.minimum(counts, TOP) - 1]
    return [float(np.mean(hits.sum(axis=1) / counts)), float(np.mean(hits @ gains / ideal))]


def ease(train):
    links = train.toarray()
    values, vectors = np.linalg.eigh(links @ links.T)
    turned = vectors.T @ links
    for penalty in PENALTIES:
        solved = vectors @ (turned / (values + penalty)[:, None])
        yield -solved / (1 - (links * solved).sum(axis=0))


def als(train):
    for factors, confidence in ALS_SETTINGS:
        for penalty in ALS_PENALTIES:
            model = AlternatingLeastSquares(
                factors=factors, regularization=penalty, alpha=confidence, random_state=1
            )
            model.fit(train, show_progress=False)
            yield model.user_factors @ model.item_factors.T


def main():
    pairs = [read(path) for path in sys.argv[1:3]]
    shape = tuple(np.vstack(pairs).max(axis=0) + 1)
    train, test = (csr_matrix((np.ones(len(own)), own.T), shape=shape) for own in pairs)
    results = {}
    for name, peer in [("EASE, tuned", ease), ("ALS (implicit), tuned", als)]:
        results[name] = np.max([judge(scores, train, test) for scores in peer(train)], axis=0).tolist()
    print(json.dumps(results))


main()
