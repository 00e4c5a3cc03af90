"""Finds the paths that data takes through a real module, and through a drawing of it.

A path is the steps on one way from the input to the output, such as "norm 64, linear 64, mix, linear 32".
A residual is a path that lacks a sublayer's steps, so two sets of paths are equal only if order and
residuals are.
"""

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves
from torch.utils.weak import WeakIdKeyDictionary

START = frozenset({()})
_PRODUCTS = {"mm", "addmm", "bmm", "baddbmm", "linear", "matmul"}
_FUNCTIONS = {"silu", "gelu", "relu", "sigmoid", "tanh", "softplus"}


def extended(paths, step):
    """Attention is several products in a row, with whatever stands between them: they count as one "mix"."""
    return frozenset(_extended(path, step) for path in paths)


def _extended(path, step):
    if step == "mix" and path[-2:] == ("mix", "function"):
        return path[:-1]
    return path if step in ("mix", "function", "layers") and path[-1:] == (step,) else (*path, step)


def readable(paths):
    """RoPE may turn only part of a head, so a path that only bypasses it is dropped."""
    bypasses = {path[:n] + path[n + 1 :] for path in paths for n, step in enumerate(path) if step == "rope"}
    return sorted(", ".join(path) for path in paths - bypasses)


def _tensors(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]


class Tracer(TorchDispatchMode):
    """Gives each tensor the paths that led to it. A norm, an activation or `opaque` is one step."""

    def __init__(self, module, opaque=()):
        super().__init__()
        self.paths, self.angles, self.depth = WeakIdKeyDictionary(), WeakIdKeyDictionary(), 0
        self.weights = WeakIdKeyDictionary(dict.fromkeys(module.parameters(), True))
        self.hooks = []
        for part in module.modules():
            name = type(part).__name__
            is_activation = "activation" in type(part).__module__ and not list(part.children())
            step = "layers" if part in opaque else "norm" if "Norm" in name else is_activation and "function"
            if step:
                self.hooks += [
                    part.register_forward_pre_hook(self._enter),
                    part.register_forward_hook(lambda *a, step=step: self._leave(step, *a), with_kwargs=True),
                ]

    def __exit__(self, *error):
        for hook in self.hooks:
            hook.remove()
        return super().__exit__(*error)

    def of(self, *values):
        return frozenset().union(*(self.paths.get(tensor, ()) for tensor in _tensors(values)))

    def _enter(self, *_):
        self.depth += 1

    def _leave(self, step, module, args, kwargs, output):
        self.depth -= 1
        if self.depth:
            return
        if step == "norm":  # A gated norm takes its gate as well, and applies SiLU to it.
            paths = extended(self.of(args[0]), f"norm {args[0].shape[-1]}") | extended(
                self.of(args[1:]), "function"
            )
        else:
            paths = extended(self.of(args, kwargs), step)
        self.paths[_tensors(output)[0]] = paths

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        output = function(*args, **(kwargs or {}))
        if self.depth:
            return output
        name, inputs = function.overloadpacket.__name__, _tensors(args, kwargs)
        if name.endswith("_like") or name.startswith("new_"):
            return output
        data = [one for one in inputs if one in self.paths]
        # Whole numbers are choices, such as which expert to ask. Only tokens are data.
        paths = self.of(
            [one for one in data if name == "embedding" or one.dtype.is_floating_point or one.is_complex()]
        )
        is_choice = data and not paths
        weighs = any(one in self.weights for one in inputs)
        if not paths:
            for marks in (self.weights, self.angles):
                if name not in (*_PRODUCTS, "embedding") and any(one in marks for one in inputs):
                    marks.update(dict.fromkeys(_tensors(output), True))
            if is_choice and not weighs:
                self.paths.update(
                    {one: self.of(data) for one in _tensors(output) if not one.is_floating_point()}
                )
            return output
        if name in _PRODUCTS:
            left = args[1] if name in ("addmm", "baddbmm") else args[0]
            is_linear = weighs and len(data) == 1
            paths = extended(paths, f"linear {left.shape[-1]}" if is_linear else "mix")
        elif name == "convolution" and args[-1] > 1:
            paths = extended(paths, "convolution")
        elif name in _FUNCTIONS:
            paths = extended(paths, "function")
        elif name == "mul" and any(one in self.angles for one in inputs):
            paths = extended(paths, "rope")
        for one in _tensors(output):
            # Writing into a view changes the tensor that it is a view of.
            for target in (one, args[0]._base if name.endswith("_") else None):
                if target is not None:
                    self.paths[target] = paths | (
                        self.paths.get(target, frozenset()) if target is not one else set()
                    )
        return output


class WithoutValues(TorchDispatchMode):
    """A tensor on the meta device has no value. Models ask for one only to check their inputs."""

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function is torch.ops.aten._local_scalar_dense.default and args[0].is_meta:
            return args[0].dtype == torch.bool or 1
        return function(*args, **(kwargs or {}))


def drawn_paths(items, paths=START):
    """The same for the items of a flow."""
    for item in items:
        if "row" in item:
            paths = frozenset().union(*(drawn_paths([branch], paths) for branch in item["row"]))
        elif "residual" in item:
            paths = drawn_paths([item["join"]], paths | drawn_paths(item["residual"], paths))
        elif "stack" in item:
            paths = drawn_paths(item["stack"], paths)
        else:
            for step in _steps(item):
                paths = extended(paths, step)
    return paths


def _steps(item):
    label, role = item.get("block", ""), item.get("role")
    if role == "norm":
        return [f"norm {item.shapes[0][0]}"]
    if label.startswith("Conv."):
        return ["convolution", "function"]
    if item.get("id") == "transform":
        return [f"linear {item.shapes[0][0]}", "function", f"norm {item.shapes[-1][0]}"]
    if role != "embedding" and getattr(item, "shapes", None):
        return [f"linear {item.shapes[0][0]}", *["function"] * ("sigmoid" in item.get("subtitle", ""))]
    return {"attention": ["mix"], "scale": ["function"]}.get(role, ["rope"] * (label == "RoPE"))
