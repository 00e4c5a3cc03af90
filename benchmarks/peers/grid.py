"""All heads as one mosaic image, which is far quicker than an axes for each. Takes the .npz."""

import sys

import numpy as np
from matplotlib.figure import Figure

weights = np.load(sys.argv[1])["attention"]
n_layers, n_heads, n, _ = weights.shape
spaced = np.pad(weights, [(0, 0), (0, 0), (0, 1), (0, 1)], constant_values=np.nan)
mosaic = spaced.transpose(0, 2, 1, 3).reshape(n_layers * (n + 1), n_heads * (n + 1))
figure = Figure(figsize=(5.5, 5), layout="constrained")
axes = figure.subplots()
image = axes.imshow(mosaic, cmap="Blues", vmin=0, interpolation="none")
axes.set_xticks(np.arange(n_heads) * (n + 1) + n // 2, range(n_heads))
axes.set_yticks(np.arange(n_layers) * (n + 1) + n // 2, range(n_layers))
axes.set(xlabel="head", ylabel="layer")
figure.colorbar(image, label="weight")
figure.savefig("grid.pdf")
