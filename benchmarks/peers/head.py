"""One head as vector cells, with tokens, axis titles and a color bar. Takes the .npz."""

import sys

import numpy as np
from matplotlib.figure import Figure

data = np.load(sys.argv[1])
weights, tokens = data["attention"][3, 10], data["tokens"]
figure = Figure(figsize=(3.2, 2.8), layout="constrained")
axes = figure.subplots()
cells = axes.pcolormesh(weights, cmap="Blues", vmin=0)
middles = np.arange(len(tokens)) + 0.5
axes.set_xticks(middles, tokens, rotation=90)
axes.set_yticks(middles, tokens)
axes.set(xlabel="key", ylabel="query", aspect="equal")
axes.invert_yaxis()
figure.colorbar(cells, label="weight")
figure.savefig("head.pdf")
