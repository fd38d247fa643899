"""ALS with tuned confidence weights: goals.py TASK prints each setting's lists as JSON.

TASK is a JSON file with `rows` of [user, item, type], the `weights` to try for each type, the types whose
pairs are `barred` from the lists, and the length `top` of a list. Users and items are numbers.
"""

import json
import sys
from pathlib import Path

import numpy as np
from implicit.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix

SETTINGS = [(32, 10), (64, 40)]  # factors, penalty


def main() -> None:
    task = json.loads(Path(sys.argv[1]).read_text())
    users, items, types = (np.array(column) for column in zip(*task["rows"]))
    barred = csr_matrix((np.isin(types, task["barred"]).astype(float), (users, items)))
    barred.eliminate_zeros()
    lists = []
    for weights in task["weights"]:
        confidence = csr_matrix(([float(weights[name]) for name in types], (users, items)))
        confidence.eliminate_zeros()
        for factors, penalty in SETTINGS:
            model = AlternatingLeastSquares(factors=factors, regularization=penalty, random_state=1)
            model.fit(confidence, show_progress=False)
            best, _ = model.recommend(np.arange(barred.shape[0]), barred, N=task["top"])
            lists.append(best.tolist())
    print(json.dumps(lists))


main()
