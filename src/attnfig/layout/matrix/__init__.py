"""A matrix of colored cells, with the labels and marks that go round it and on it."""
