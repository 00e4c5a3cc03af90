"""Fits a few Bézier curves to many points, which are complex numbers."""

from __future__ import annotations

import numpy as np

from attnfig.compute.streamlines import Points


def fitted(points: Points, tolerance: float) -> list[tuple[complex, ...]]:
    """Segments of two points and cubic curves of four, end to end, that pass this near to every point."""
    start, end = complex(points[0]), complex(points[-1])
    lengths = np.concatenate([[0], np.abs(np.diff(points)).cumsum()])
    if len(points) == 2 or not lengths[-1]:
        return [(start, end)]
    t = lengths / lengths[-1]
    if np.abs(start + t * (end - start) - points).max() <= tolerance / 2:
        return [(start, end)]
    rest = points - (1 - t) ** 3 * start - t**3 * end
    basis = np.stack([3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t)], 1)
    # With hardly more points than unknowns, a curve could meet them all and still swing out between them.
    if len(points) > 5:
        controls = np.linalg.solve(basis.T @ basis, basis.T @ rest)
        if np.abs(basis @ controls - rest).max() <= tolerance:
            return [(start, complex(controls[0]), complex(controls[1]), end)]
    split = 1 + int(np.abs(start + t * (end - start) - points)[1:-1].argmax())
    return fitted(points[: split + 1], tolerance) + fitted(points[split:], tolerance)
