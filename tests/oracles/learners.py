"""Writes learners.json: made-up rows, and scikit-learn's scores for them.

Run with numpy and scikit-learn installed: python tests/oracles/learners.py
"""

import json
from pathlib import Path

import numpy as np
import sklearn
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

TRAIN, TEST = 900, 400

rng = np.random.default_rng(5)
# Under 256 values a feature, so that binning loses nothing, on very different scales.
unit = rng.integers(0, 200, (TRAIN + TEST, 4)) / 100 - 1
rows = np.round(unit * [1, 10, 1000, 100] + [0, 5, 0, 0], 2)
labels = rng.random(TRAIN + TEST) < expit(3 * unit[:, 0] + 5 * unit[:, 1] * unit[:, 2] + unit[:, 1] - 1)

models = {
    "tree": DecisionTreeClassifier(max_depth=4, min_samples_leaf=25, random_state=0),
    "forest": RandomForestClassifier(300, max_depth=10, min_samples_leaf=5, random_state=0),
    "boost": HistGradientBoostingClassifier(
        max_iter=30, max_leaf_nodes=8, min_samples_leaf=20, l2_regularization=1, early_stopping=False
    ),
    "bayes": GaussianNB(),
    "knn": make_pipeline(StandardScaler(), KNeighborsClassifier(15)),
    "svm": make_pipeline(StandardScaler(), LinearSVC(C=1, tol=1e-9, intercept_scaling=100)),
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(C=0.5, tol=1e-9)),
    "mlp": make_pipeline(StandardScaler(), MLPClassifier((32,), max_iter=2000, random_state=0)),
}
scores = {}
for name, model in models.items():
    model.fit(rows[:TRAIN], labels[:TRAIN])
    test = rows[TRAIN:]
    own = expit(model.decision_function(test)) if name == "svm" else model.predict_proba(test)[:, 1]
    scores[name] = np.round(own, 5).tolist()

record = {
    "scikit-learn": sklearn.__version__,
    "train": TRAIN,
    "rows": rows.tolist(),
    "labels": labels.astype(int).tolist(),
    "correlations": np.round(np.corrcoef(np.c_[rows, labels][:TRAIN].T), 7).tolist(),
    "scores": scores,
}
Path(__file__).with_suffix(".json").write_text(json.dumps(record, separators=(",", ":")) + "\n")
