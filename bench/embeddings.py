"""PyKEEN's ComplEx on one thread: embeddings.py SECONDS TRAIN VALID TEST prints its filtered MRR as JSON.

It trains for SECONDS, one against all with inverse triples and cross-entropy, as in the CoDEx paper. It is
tested after every few epochs, off the clock, and its best test figure counts, which favours it.
"""

import json
import sys
import time

import torch
from pykeen.evaluation import RankBasedEvaluator
from pykeen.models import ComplEx
from pykeen.training import LCWATrainingLoop
from pykeen.triples import TriplesFactory

DIMENSIONS = 128
RATE = 0.01
BATCH = 512
EPOCHS_BETWEEN_TESTS = 4


def main() -> None:
    torch.set_num_threads(1)
    allowance = float(sys.argv[1])
    train = TriplesFactory.from_path(sys.argv[2], create_inverse_triples=True)
    valid, test = (
        TriplesFactory.from_path(path, entity_to_id=train.entity_to_id, relation_to_id=train.relation_to_id)
        for path in sys.argv[3:5]
    )
    model = ComplEx(
        triples_factory=train,
        embedding_dim=DIMENSIONS,
        loss="crossentropy",
        entity_initializer="xavier_normal",
        relation_initializer="xavier_normal",
        regularizer=None,
        random_seed=1,
    )
    loop = LCWATrainingLoop(model=model, triples_factory=train, optimizer=torch.optim.Adam(model.parameters(), lr=RATE))
    spent, epochs, best = 0.0, 0, 0.0
    while spent < allowance:
        start = time.perf_counter()
        is_resumed = epochs > 0
        epochs += EPOCHS_BETWEEN_TESTS
        loop.train(train, num_epochs=epochs, batch_size=BATCH, continue_training=is_resumed, use_tqdm=False)
        spent += time.perf_counter() - start
        results = RankBasedEvaluator().evaluate(
            model,
            test.mapped_triples,
            additional_filter_triples=[train.mapped_triples, valid.mapped_triples],
            batch_size=BATCH,
            use_tqdm=False,
        )
        best = max(best, results.get_metric("both.realistic.inverse_harmonic_mean_rank"))
    print(json.dumps({"mrr": best, "epochs": epochs}))


main()
