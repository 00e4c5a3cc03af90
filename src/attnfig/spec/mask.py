"""A mask: `causal`, an expression, or a mapping of rules."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Annotated, Any

import numpy as np
from pydantic import Field, PlainValidator, model_validator

from attnfig.compute.mask import Flags
from attnfig.compute.tree import subtrees
from attnfig.errors import Problem, Report
from attnfig.spec.common import Model
from attnfig.spec.fields import Listed, Switch, integer, listed
from attnfig.spec.forms import any_of, choices
from attnfig.spec.mask_expression import Expression, to_expression
from attnfig.spec.mask_tree import Tree
from attnfig.spec.nodes import as_typed, in_place_of, mark_of

_Count = Annotated[int, integer(0, 10**9)]
_Size = Annotated[int, integer(1, 10**9)]

_FORMS = "write causal, an expression such as 'k <= q', or rules such as {causal: true, window: 4}"
_MOST_LISTED = 6


class Mask(Model):
    """A query sees a key when all of the rules allow it."""

    shorthand = any_of(choices("causal"), {"title": "an expression", "type": "string", "pattern": "[kq0-9]"})
    causal: Switch = Field(False, description="No query sees a later key.")
    prefix: _Count = Field(0, description="So many first keys are exempt from causal.")
    window: _Size | None = Field(None, description="How many keys a query sees to one side, with its own.")
    dilation: _Size = Field(1, description="The step between the keys of a window.")
    sinks: _Count = Field(0, description="So many first keys are exempt from the window.")
    global_positions: Listed[_Count] = Field(
        [], alias="global", description="Positions that are exempt from the window, as queries and as keys."
    )
    documents: Listed[_Size] | None = Field(
        None, min_length=1, description="The lengths of packed documents, which do not see each other."
    )
    block: _Size | None = Field(None, description="The size of blocks that do not see each other.")
    padding: _Count = Field(0, description="So many last keys are seen by no query.")
    tree: Tree | None = Field(
        None, description="Each position's parent. A query sees itself and its ancestors."
    )
    expression: Annotated[Expression, PlainValidator(to_expression)] | None = Field(
        None, alias="<expression>"
    )

    @classmethod
    def expand_shorthand(cls, data: Any) -> Any:
        if isinstance(data, dict):
            return data
        if not (isinstance(data, str) and data.strip()):
            raise Problem("this is not a mask", hint=_FORMS)
        is_causal = data.strip().lower() == "causal"
        return in_place_of(data, {"causal": "true"} if is_causal else {"<expression>": data})

    @model_validator(mode="after")
    def _rules_go_together(self) -> Mask:
        if "causal" in self.as_written and self.as_written["causal"] is None:
            raise Problem('"causal" has no value', self.location_of("causal"), "write causal: true")
        if self._was_left_empty():
            raise Problem("the mask has no rule", hint=_FORMS)
        if self.prefix and not self.causal:
            raise Problem(
                '"prefix" does nothing without "causal"', self.location_of("prefix"), "add causal: true"
            )
        refinements = {"dilation": self.dilation > 1, "sinks": self.sinks, "global": self.global_positions}
        for key, is_set in refinements.items():
            if is_set and not self.window:
                raise Problem(
                    f'"{key}" does nothing without "window"', self.location_of(key), "add window: 4, say"
                )
        if self.documents and self.block:
            raise Problem('give "documents" or "block", not both', self.location_of("block"))
        return self

    def _was_left_empty(self) -> bool:
        """Not so if its keys were faulty: they have had their errors, and have been taken out."""
        if self.as_written or self.mark is None:
            return all(value is None for value in self.as_written.values())
        return (as_typed(self.as_written) or "").replace(" ", "") == "{}"

    def allowed(self, n_queries: int, n_keys: int, offset: int = 0) -> Flags:
        """A row for each query, true at the keys that it may see. `offset` is the first one's position."""
        if self.expression:
            return self.expression.allowed(n_queries, n_keys, offset)
        self._check_fit(max(n_queries, n_keys), n_keys)
        table, keys = np.zeros((n_queries, n_keys), bool), np.arange(n_keys)
        is_exempt = (keys < self.sinks) | np.isin(keys, self.global_positions)
        global_queries, (starts, ends) = {*self.global_positions}, subtrees(self.tree or ())
        for query, run in enumerate(self._runs(n_queries, n_keys, offset), offset):
            row = table[query - offset]
            if self.window and query not in global_queries:
                row[run] = is_exempt[run]
                reach = (self.window - 1) * self.dilation
                # The window's first key in the run is a whole number of steps from the query.
                first = max(query - reach, run.start + (query - run.start) % self.dilation)
                row[first : min(query + reach + 1, run.stop) : self.dilation] = True
            else:
                row[run] = True
            if self.tree:
                row &= (starts[:n_keys] <= starts[query]) & (starts[query] < ends[:n_keys])
        return table

    def _runs(self, n_queries: int, n_keys: int, offset: int) -> Iterator[slice]:
        """For each query, the keys that causality, padding and its document or block leave it."""
        length = max(offset + n_queries, n_keys)
        cuts = [0, *accumulate(self.documents)] if self.documents else range(0, length, self.block or length)
        bounds = [*cuts, length]
        for query in range(offset, offset + n_queries):
            part = bisect_right(bounds, query)
            stop = min(bounds[part], n_keys - self.padding)
            yield slice(bounds[part - 1], min(stop, max(query + 1, self.prefix)) if self.causal else stop)

    def exempt_from_window(self, n_queries: int, n_keys: int, offset: int = 0) -> dict[str, Flags]:
        """The cells of the sinks and those of the global positions, where the mask has such."""
        queries, keys = np.arange(n_queries)[:, None] + offset, np.arange(n_keys)
        found = {}
        if self.sinks:
            found["sink"] = np.broadcast_to(keys < self.sinks, (n_queries, n_keys))
        if self.global_positions:
            found["global"] = np.isin(queries, self.global_positions) | np.isin(keys, self.global_positions)
        return found

    def _check_fit(self, length: int, n_keys: int) -> None:
        if self.documents and (total := sum(self.documents)) != length:
            message = f"the documents add up to {total:,} positions, but there are {length:,}"
            raise Problem(message, self.location_of("documents"), "give the length of each document")
        if self.tree and len(self.tree) != length:
            message = f"the tree has {len(self.tree):,} positions, but there are {length:,}"
            raise Problem(message, self.location_of("tree"), "give the parent of each position")
        for position, typed in zip(
            self.global_positions, listed(self.as_written.get("global")), strict=False
        ):
            if position >= length:
                raise Problem(
                    f"there is no position {position}", mark_of(typed), f"count from 0 to {length - 1}"
                )
        for key, count in (("prefix", self.prefix), ("sinks", self.sinks)):
            if count > n_keys:
                raise Problem(
                    f'"{key}" is {count:,}, but there are only {n_keys:,} keys', self.location_of(key)
                )
        if self.padding and self.padding >= n_keys:
            message = f"a padding of {self.padding:,} leaves none of the {n_keys:,} keys"
            raise Problem(message, self.location_of("padding"))

    def note_idle_rules(self, n_queries: int, n_keys: int, report: Report) -> None:
        """They are no errors: a model's real window may well be longer than the sentence that is drawn."""
        length = max(n_queries, n_keys)
        idle = {
            "prefix": self.prefix >= n_keys,
            "window": self.dilation == 1 and (self.window or 0) >= length,
            "sinks": self.sinks >= n_keys,
            "block": (self.block or 0) >= length,
            "documents": len(self.documents or ()) == 1,
        }
        for key in (key for key, is_idle in idle.items() if is_idle):
            rule = {"prefix": "causal", "sinks": "window"}.get(key, key)
            report.note(
                f'"{key}" covers the whole sequence, so "{rule}" masks nothing', self.location_of(key)
            )

    @property
    def depends_on_query(self) -> bool:
        if self.expression:
            return "q" in self.expression.text
        return bool(self.causal or self.window or self.documents or self.block or self.tree)

    @property
    def is_just_causal(self) -> bool:
        return list(self._phrases()) == ["causal"]

    def describe(self) -> str:
        """A short phrase in plain text, such as "causal, window of 4"."""
        return self.expression.describe() if self.expression else ", ".join(self._phrases()) or "no mask"

    def _phrases(self) -> Iterator[str]:
        if self.causal:
            yield "causal"
        if self.prefix:
            yield f"prefix of {self.prefix}"
        if self.window:
            yield f"window of {self.window}"
        if self.dilation > 1:
            yield f"dilation of {self.dilation}"
        if self.sinks:
            yield f"{self.sinks} sink{'s' * (self.sinks > 1)}"
        if positions := sorted(set(self.global_positions)):
            yield _listing(positions, f"global position{'s' * (len(positions) > 1)}", "global positions")
        if self.documents:
            yield _listing(self.documents, f"document{'s' * (len(self.documents) > 1)} of", "documents")
        if self.block:
            yield f"blocks of {self.block}"
        if self.tree:
            yield "ancestors in a tree"
        if self.padding:
            yield f"padding of {self.padding}"


def _listing(numbers: list[int], lead: str, plural: str) -> str:
    if len(numbers) > _MOST_LISTED:
        return f"{len(numbers)} {plural}"
    *others, last = map(str, numbers)
    return f"{lead} {', '.join(others)} and {last}" if others else f"{lead} {last}"
