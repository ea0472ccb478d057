"""The cross-entropy method in NumPy: weights for DT's nine features, from nothing.

Usage: python cross_entropy.py [GENERATIONS]
"""

import sys

import minolab
import numpy as np

POPULATION, GAMES_EACH, PIECES = 100, 10, 300
rules = minolab.Rules("classic", size="10x8", preview=0)
random = np.random.default_rng(1)
mean, deviation = np.zeros(len(minolab.DT_FEATURES)), np.full(len(minolab.DT_FEATURES), 10.0)

for generation in range(int(sys.argv[1]) if len(sys.argv) > 1 else 20):
    candidates = random.normal(mean, deviation, (POPULATION, len(mean)))
    weights = candidates.repeat(GAMES_EACH, axis=0).astype(np.float32)  # a row for each game
    games = minolab.Games(rules, count=len(weights), seed=generation)
    lines, deaths = np.zeros(len(games)), np.zeros(len(games))
    for _ in range(PIECES):
        states = games.next_states(minolab.DT_FEATURES)
        cleared, died = games.play(states.best(np.einsum("nf,nf->n", states.features, weights[states.owners])))
        lines += cleared
        deaths += died
    lives = lines.reshape(POPULATION, -1).sum(axis=1) / (deaths.reshape(POPULATION, -1).sum(axis=1) + 0.5)
    elite = candidates[np.argsort(-lives)[: POPULATION // 10]]
    mean, deviation = elite.mean(axis=0), np.sqrt(elite.var(axis=0) + 2)  # the noise keeps it from settling too early
    print(f"generation {generation + 1}: the median candidate lives {np.median(lives):.1f} lines")

with open("learnt.toml", "w") as bot:
    bot.write("[weights]\n" + "".join(f"{n} = {w:.2f}\n" for n, w in zip(minolab.DT_FEATURES, mean, strict=True)))
print(minolab.run("survival", bot="learnt.toml", rules=rules, seed=1000, deaths=1000).text)
