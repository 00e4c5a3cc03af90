"""A large map as an image, with axis titles and a color bar. Takes the .npy."""

import sys

import numpy as np
from matplotlib.figure import Figure

figure = Figure(figsize=(4, 3.4), layout="constrained")
axes = figure.subplots()
# "none" keeps a pixel for each cell, as attnfig does. The default resamples the map to the figure's dpi.
image = axes.imshow(np.load(sys.argv[1]), cmap="Blues", vmin=0, interpolation="none")
axes.set(xlabel="key", ylabel="query")
figure.colorbar(image, label="weight")
figure.savefig("large.pdf")
