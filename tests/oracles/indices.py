"""Writes indices.json: a made-up graph, and NetworkX's or NumPy's score for each unlinked pair.

Run with networkx and scipy installed: python tests/oracles/indices.py
"""

import json
from pathlib import Path

import networkx as nx
import numpy as np

graph = nx.disjoint_union(nx.planted_partition_graph(3, 7, 0.6, 0.08, seed=4), nx.path_graph(3))
community = {node: node // 7 for node in graph}
nx.set_node_attributes(graph, community, "community")
pairs = sorted(tuple(sorted(pair)) for pair in nx.non_edges(graph))

adjacency = nx.to_numpy_array(graph, nodelist=range(len(graph)))
degree = adjacency.sum(axis=1)
halved = adjacency / np.sqrt(degree)
two = adjacency @ adjacency
distance = dict(nx.all_pairs_shortest_path_length(graph))
rooted = {x: nx.pagerank(graph, personalization={x: 1}, tol=1e-13, max_iter=1000) for x in graph}
simrank = nx.simrank_similarity(graph, importance_factor=0.8, tolerance=1e-10)


def listed(triples):
    return [score for _, _, score in triples]


def each(score):
    return [float(score(x, y)) for x, y in pairs]


def entries(matrix):
    return each(lambda x, y: matrix[x, y])


def cannistraci(x, y):
    common = set(nx.common_neighbors(graph, x, y))
    return sum(len(common & set(graph[z])) / degree[z] for z in common)


scores = {
    "jaccard": listed(nx.jaccard_coefficient(graph, pairs)),
    "aa": listed(nx.adamic_adar_index(graph, pairs)),
    "ra": listed(nx.resource_allocation_index(graph, pairs)),
    "pa": listed(nx.preferential_attachment(graph, pairs)),
    "ccpa": listed(nx.common_neighbor_centrality(graph, pairs)),
    "cnsh": listed(nx.cn_soundarajan_hopcroft(graph, pairs)),
    "rash": listed(nx.ra_index_soundarajan_hopcroft(graph, pairs)),
    "wic": listed(nx.within_inter_cluster(graph, pairs)),
    "path": each(lambda x, y: 1 / distance[x].get(y, np.inf)),
    "pagerank": each(lambda x, y: rooted[x][y] + rooted[y][x]),
    "simrank": each(lambda x, y: simrank[x][y]),
    "tn": each(lambda x, y: len(set(graph[x]) | set(graph[y]))),
    "cra": each(cannistraci),
    "hpi": entries(two / np.minimum.outer(degree, degree)),
    "hdi": entries(two / np.maximum.outer(degree, degree)),
    "lhn": entries(two / np.outer(degree, degree)),
    "lp": entries(two + 0.01 * two @ adjacency),
    "l3": entries(halved @ adjacency @ halved.T),
    "katz": entries(np.linalg.inv(np.eye(len(graph)) - 0.1 * adjacency)),
}
record = {
    "networkx": nx.__version__,
    "links": list(graph.edges),
    "communities": community,
    "pairs": pairs,
    "scores": {name: np.round(values, 8).tolist() for name, values in scores.items()},
}
Path(__file__).with_suffix(".json").write_text(json.dumps(record, separators=(",", ":")) + "\n")
