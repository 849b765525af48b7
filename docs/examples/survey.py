"""Which rules keep a soup alive? Runs 300 random Life-like rules, and plots how dense and how active each stays."""

import numpy as np
from matplotlib.figure import Figure

from gol_gpu import Batch

random = np.random.default_rng(0)


def random_counts() -> str:
    return "".join(str(count) for count in range(9) if random.random() < 0.3)


rules = [f"B{random_counts()}/S{random_counts()}" for _ in range(300)]

with Batch.from_seeds([1] * len(rules), width=64, height=64, rule=rules) as batch:
    batch.step(500)
    before, after = batch.trajectory(2, every=2)

density = after.mean(axis=(1, 2))
activity = (before != after).mean(axis=(1, 2))

figure = Figure(layout="constrained")
axes = figure.subplots()
axes.scatter(density, activity, s=12)
axes.set(xlabel="density after 500 generations", ylabel="share of cells that change in two more")
figure.savefig("survey.png")
print(f"{np.count_nonzero(activity > 0.01)} of {len(rules)} rules are still active; see survey.png")
