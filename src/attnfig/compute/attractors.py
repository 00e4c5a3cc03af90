"""Where a flow comes to rest."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from attnfig.compute.field import Array, Attention, Field, Relu

# Attention is scaled so that its keys and values are at most 1. These are in that scale.
_COLDEST, _FOR_HARDMAX = 1e-12, 1e-9
_SAME_POINT, _ON_LANDMARK, _MARGINAL = 1e-4, 1e-6, 1e-6
_STEP_SHARES = np.array([1, 0.5, 0.2, 0.03, 1e-3])
_ROUNDING = 1e-12


def attractors(field: Field) -> Array:
    """The isolated points that draw in all points near them, ordered by the value vector nearest to each.

    Those of hardmax are the limits of those of softmax as the temperature falls. So a point on a tie counts
    if the flow presses into it from all sides, and not if it only balances there.
    """
    if isinstance(field, Relu):
        shrinks = all(gain < 1 - _ROUNDING for _, gain in _eigenrays(field))
        return np.zeros((int(shrinks), 2))
    size, key_size = (float(np.abs(part).max()) or 1.0 for part in (field.values, field.keys))
    temperature = max(field.temperature / size / key_size, _COLDEST) if field.temperature else _FOR_HARDMAX
    unit = Attention(field.keys / key_size, field.values / size, temperature)
    landmarks = _landmarks(unit)
    points = _distinct(_roots(unit, np.vstack([landmarks, _settled(unit, _spread(unit), 20)])))
    points = points[_is_stable(unit, points)]
    if not field.temperature:
        gaps = _distances(points, landmarks)
        points = np.where(gaps.min(1, keepdims=True) < _ON_LANDMARK, landmarks[gaps.argmin(1)], points)
    order = np.lexsort((points[:, 1], points[:, 0], _distances(points, unit.values).argmin(1)))
    return points[order] * size + 0.0


def fixed_rays(field: Field) -> list[Array]:
    """The directions from the origin along which no point moves. Only a ReLU layer has them."""
    if not isinstance(field, Relu):
        return []
    rays = [ray for ray, gain in _eigenrays(field) if abs(gain - 1) <= _ROUNDING]
    return list(_distinct(np.array(rays).reshape(-1, 2)))


def _eigenrays(field: Relu) -> list[tuple[Array, float]]:
    """The rays that the layer maps onto themselves, and by how much it stretches them.

    The flow ends up in the first quadrant and there turns towards one of these, so they decide its fate.
    """
    directions = [*np.eye(2), *np.abs(np.linalg.eig(field.matrix)[1].T)]
    images = ((ray, np.maximum(field.matrix @ ray, 0)) for ray in directions)
    return [
        (ray, float(image @ ray))
        for ray, image in images
        if abs(ray[0] * image[1] - ray[1] * image[0]) <= 1e-9 * np.abs(image).max()
    ]


def _landmarks(field: Attention) -> Array:
    """Where a cold field can rest: the origin, a value, or the point between two at which their keys tie."""
    first, second = np.triu_indices(len(field.keys), 1)
    normals, starts, ends = field.keys[first] - field.keys[second], field.values[first], field.values[second]
    before, after = (normals * starts).sum(1), (normals * ends).sum(1)
    pressed = (before < 0) & (after > 0)
    shares = before[pressed] / (before[pressed] - after[pressed])
    ties = starts[pressed] + shares[:, None] * (ends - starts)[pressed]
    return np.vstack([np.zeros(2), field.values, ties])


def _spread(field: Attention) -> Array:
    """Every fixed point is a mean of the values, so it lies in the box round them."""
    xs, ys = np.linspace(field.values.min(0), field.values.max(0), 8).T
    return np.vstack([field.values, np.stack(np.meshgrid(xs, ys), -1).reshape(-1, 2)])


def _settled(field: Attention, points: Array, n_steps: int) -> Array:
    for _ in range(n_steps):
        points = points + field.velocity(points) / 2
    return points


def _determinants(matrices: Array) -> Array:
    return matrices[:, 0, 0] * matrices[:, 1, 1] - matrices[:, 0, 1] * matrices[:, 1, 0]


def _roots(field: Attention, seeds: Array) -> Array:
    """Newton's method with a line search, from all seeds at once. The most exact roots come first."""
    points, active = seeds.copy(), np.arange(len(seeds))
    for _ in range(80):
        here = points[active]
        (u, v), jacobians = field.velocity(here).T, field.jacobian(here)
        (a, b), (c, d) = jacobians.transpose(1, 2, 0)
        determinants = _determinants(jacobians)
        steps = np.stack([b * v - d * u, c * u - a * v], 1)
        steps /= np.where(np.abs(determinants) < 1e-30, 1, determinants)[:, None]
        trials = here[:, None] + _STEP_SHARES[:, None] * np.clip(steps, -4, 4)[:, None]
        speeds = np.linalg.norm(field.velocity(trials), axis=-1)
        better = speeds.min(1) < np.hypot(u, v)
        active = active[better]
        if not len(active):
            break
        points[active] = trials[better, speeds.argmin(1)[better]]
    speeds = np.linalg.norm(field.velocity(points), axis=-1)
    # Where the field is steep, the nearest number to a root is still far from being at rest.
    steepness = np.abs(field.jacobian(points)).max((1, 2))
    order = np.argsort(speeds, kind="stable")
    return np.asarray(points[order[(speeds <= 1e-12 + 1e-14 * steepness)[order]]])


def _distinct(points: Array) -> Array:
    kept = []
    while len(points):
        kept.append(points[0])
        points = points[np.linalg.norm(points - points[0], axis=1) > _SAME_POINT]
    return np.array(kept).reshape(-1, 2)


def _is_stable(field: Attention, points: Array) -> NDArray[np.bool_]:
    """By the linear terms. At a critical temperature they vanish, and then the flow itself is asked."""
    jacobians = field.jacobian(points)
    determinants, traces = _determinants(jacobians), np.trace(jacobians, axis1=1, axis2=2)
    stable: NDArray[np.bool_] = (determinants > 0) & (traces < 0)
    marginal = (np.abs(determinants) < _MARGINAL) | ((np.abs(traces) < _MARGINAL) & (determinants > 0))
    if marginal.any():
        centers = points[marginal, None]
        early = _settled(field, centers + 0.01 * np.array([[1, 0.3], [-1, -0.3], [-0.3, 1], [0.3, -1]]), 200)
        before, after = (np.linalg.norm(at - centers, axis=-1) for at in (early, _settled(field, early, 200)))
        stable[marginal] = ((after < before * (1 - 1e-7)) | (after < 1e-9)).all(1)
    return stable


def _distances(points: Array, others: Array) -> Array:
    return np.asarray(np.linalg.norm(points[:, None] - others, axis=-1))
