"""The peers' side of `npm run bench`: peers.py TASK.json replaces the task with times and answers.

Each runs on one thread. As for Linkcast, the graph is loaded before the clock starts, except
where reading is the job.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from heapq import nlargest
from importlib.metadata import version
from pathlib import Path

import graphblas as gb
import igraph
import networkit as nk
import networkx as nx
import numpy as np
import pandas as pd
from implicit.als import AlternatingLeastSquares
from scipy import sparse
from scipy.stats import rankdata
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import average_precision_score, roc_auc_score

Metrics = Callable[[np.ndarray, np.ndarray], list[float]]


def timed(job: Callable[[], object], runs: int = 5) -> dict:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        answer = job()
        times.append(1000 * (time.perf_counter() - start))
    return {"ms": statistics.median(times), "answer": np.asarray(answer, float).tolist()}


def read_events(path: str) -> np.ndarray:
    events = pd.read_csv(path, sep=" ", header=None).to_numpy()
    return events[events[:, 0] != events[:, 1]]


def adjacency(events: np.ndarray) -> sparse.csr_array:
    size = events[:, :2].max() + 1
    matrix = sparse.coo_array((np.ones(len(events)), (events[:, 0], events[:, 1])), (size, size)).tocsr()
    return (matrix + matrix.T).sign()


def best(scores: np.ndarray) -> np.ndarray:
    return np.sort(np.partition(scores, -100)[-100:])[::-1]


def top_pairs(path: str, small: bool) -> dict:
    """The top 100 by Adamic-Adar. Peers that list every pair in Python or hold n x n run on the small graph only."""
    matrix = adjacency(read_events(path))
    used = np.flatnonzero(matrix.sum(axis=1))
    matrix = matrix[used][:, used].tocsr()
    links = np.column_stack(sparse.triu(matrix).nonzero())
    blas = gb.io.from_scipy_sparse(matrix)

    def terms() -> np.ndarray:
        return 1 / np.log(np.maximum(np.diff(matrix.indptr), 2))

    def with_scipy() -> np.ndarray:
        scores = sparse.triu(matrix @ sparse.diags_array(terms()) @ matrix, 1, "csr")
        return best((scores - scores.multiply(matrix)).data)

    def with_graphblas() -> np.ndarray:
        scaled = (gb.Vector.from_dense(terms()).diag() @ blas).new()
        scores = gb.semiring.plus_second(blas @ scaled).new(mask=~blas.S)
        return best(scores.select("triu", 1).new().to_coo(rows=False, columns=False, sort=False)[2])

    results = {"SciPy": timed(with_scipy, 3), "GraphBLAS": timed(with_graphblas, 3)}
    if not small:
        return results
    kit, graph, plain = nk.Graph(len(used)), igraph.Graph(edges=links), nx.Graph(links.tolist())
    kit.addEdges((links[:, 0].astype(np.uint64), links[:, 1].astype(np.uint64)))

    def with_networkit() -> list[float]:
        pairs = nk.linkprediction.MissingLinksFinder(kit).findAtDistance(2)
        return nlargest(100, (score for _, score in nk.linkprediction.AdamicAdarIndex(kit).runOn(pairs)))

    def with_igraph() -> np.ndarray:
        scores = np.array(graph.similarity_inverse_log_weighted())
        return best(np.triu(scores * (matrix.toarray() == 0), 1).ravel())

    def with_networkx() -> list[float]:
        pairs = [(x, y) for x in plain for y in set().union(*map(plain.adj.get, plain[x])) - set(plain[x]) if x < y]
        return nlargest(100, (score for _, _, score in nx.adamic_adar_index(plain, pairs)))

    slow = {"NetworKit": with_networkit, "igraph": with_igraph, "NetworkX": with_networkx}
    return results | {name: timed(job, 1) for name, job in slow.items()}


def library_metrics(scores: np.ndarray, hidden: np.ndarray) -> list[float]:
    ranking = rankdata(-scores)[hidden].mean() / len(scores)
    return [roc_auc_score(hidden, scores), average_precision_score(hidden, scores), ranking]


def sorted_metrics(scores: np.ndarray, hidden: np.ndarray) -> list[float]:
    """The same three numbers from one sort, as someone in a hurry would compute them."""
    everything, found = np.sort(scores), np.sort(scores[hidden])
    below, through = np.searchsorted(everything, found), np.searchsorted(everything, found, "right")
    rank, count, total = (below + through + 1) / 2, len(found), len(scores)
    precision = (count - np.searchsorted(found, found)) / (total - below)
    auc = (rank.sum() - count * (count + 1) / 2) / count / (total - count)
    return [auc, precision.mean(), (total + 1 - rank).mean() / total]


def paper_methods(events: np.ndarray, hidden_links: np.ndarray, metrics: Metrics) -> list[float]:
    size = events[:, :2].max() + 1
    hidden = np.zeros((size, size), bool)
    hidden[hidden_links[:, 0], hidden_links[:, 1]] = hidden[hidden_links[:, 1], hidden_links[:, 0]] = True
    nodes = np.zeros(size, bool)
    nodes[events[:, :2]] = True
    seen = events[~hidden[events[:, 0], events[:, 1]]]
    stamps, layer = np.unique(seen[:, 2], return_inverse=True)
    keys = np.unique((layer * size + seen[:, :2].min(axis=1)) * size + seen[:, :2].max(axis=1))
    layer, x, y = keys // size**2, keys // size % size, keys % size
    activity = sparse.coo_array((np.ones(2 * len(keys)), (np.r_[x, y], np.r_[layer, layer])), (size, len(stamps))).tocsr()
    decay = np.zeros((size, size))
    decay[x, y] = np.log(layer + 2)
    decay = sparse.csr_array(decay + decay.T)
    linked = decay.sign()
    pairs = np.flatnonzero(np.triu(np.outer(nodes, nodes), 1))
    is_candidate = linked.toarray().ravel()[pairs] == 0
    labels = hidden.ravel()[pairs][is_candidate]

    def inverse(values: np.ndarray) -> np.ndarray:
        return np.divide(1, values, out=np.zeros_like(values), where=values > 0)

    def indices(weights: sparse.csr_array, weighted: bool) -> list[np.ndarray]:
        k = weights.sum(axis=1)

        def common(terms: np.ndarray) -> np.ndarray:
            sums = (weights @ sparse.diags_array(terms) @ linked).toarray()
            return (sums + sums.T if weighted else sums).ravel()[pairs]

        cn, both = common(np.ones(size)), np.add.outer(k, k).ravel()[pairs]
        logs = np.log1p(k) if weighted else np.log(np.maximum(k, 1))
        jaccard = cn * inverse(both if weighted else both - cn)
        return [cn, jaccard, np.outer(k, k).ravel()[pairs], common(inverse(logs)), common(inverse(k))]

    def synchrony(weights: np.ndarray) -> np.ndarray:
        dots = (activity @ sparse.diags_array(weights**2) @ activity.T).toarray()
        scales = inverse(np.sqrt(dots.diagonal().copy()))
        cosines = (dots * np.outer(scales, scales)).ravel()[pairs]
        return cosines / cosines.max()

    plain, decayed = indices(linked, False), indices(decay, True)
    timings = [np.ones(len(stamps)), np.log(np.arange(len(stamps)) + 3), 1 / np.log(np.bincount(layer) + 2)]
    blends = [t + s / s.max() for t, family in zip(map(synchrony, timings), [plain, decayed, plain]) for s in family]
    return [value for scores in plain + decayed + blends for value in metrics(scores[is_candidate], labels)]


def train(model: RandomForestClassifier | HistGradientBoostingClassifier, task: dict) -> dict:
    rows, labels = np.array(task["rows"], np.float32), np.array(task["labels"])
    rng = np.random.default_rng(0)
    links = np.flatnonzero(labels)
    chosen = np.r_[links, rng.choice(links, len(links)), rng.choice(np.flatnonzero(labels == 0), 2 * len(links), False)]
    result = timed(lambda: model.fit(rows[chosen], labels[chosen]) and 0, 3)
    return result | {"answer": model.predict_proba(np.array(task["checked"], np.float32))[:, 1].tolist()}


def recommend(path: str, factors: int) -> dict:
    pairs = np.loadtxt(path, usecols=(0, 1), dtype=int)
    links = sparse.csr_matrix((np.ones(len(pairs)), pairs.T))
    users = np.unique(pairs[:, 0])

    def job() -> list[int]:
        model = AlternatingLeastSquares(factors=factors, regularization=10, alpha=8, num_threads=1)
        model.fit(links, show_progress=False)
        return [model.recommend(users, links[users], N=20)[0].size]

    return timed(job)


def main() -> None:
    task = json.loads(Path(sys.argv[1]).read_text())
    nk.setNumberOfThreads(1)
    gb.ss.config["nthreads"] = 1
    email, hidden = read_events(task["email"]), np.array(task["hidden"], int)
    forest = RandomForestClassifier(100, max_depth=10, min_samples_leaf=10)
    boost = HistGradientBoostingClassifier(max_leaf_nodes=15, l2_regularization=1, early_stopping=False)
    results = {
        "topFacebook": top_pairs(task["facebook"], True),
        "topMathOverflow": top_pairs(task["mathoverflow"], False),
        "paperMethods": {
            "SciPy, scikit-learn's metrics": timed(lambda: paper_methods(email, hidden, library_metrics), 3),
            "SciPy, one-sort metrics": timed(lambda: paper_methods(email, hidden, sorted_metrics)),
        },
        "forest": {"scikit-learn": train(forest, task)},
        "boost": {"scikit-learn": train(boost, task)},
        "recommend": {f"implicit's ALS, {size} factors": recommend(task["lastfm"], size) for size in (32, 64)},
        "read": {"pandas with SciPy": timed(lambda: [adjacency(read_events(task["email"])).nnz / 2], 9)},
    }
    names = Path(__file__).with_name("requirements.txt").read_text().split()
    Path(sys.argv[1]).write_text(json.dumps({"results": results, "versions": [f"{name} {version(name)}" for name in names]}))


main()
