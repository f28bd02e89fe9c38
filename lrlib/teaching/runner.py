"""Run a cell in the site's Python worker, after the earlier cells that it needs.

A cell gives what it would give if the page ran from the top, whatever was run before it. The page
calls `plan`, then `step` for each cell of the plan, so it always knows which cell is running.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .dependencies import Needs, dependencies
from .outputs import Output, run

_DELETED = object()


@dataclass(eq=False)
class _Run:
    source: str
    imports: list[str]
    after: list[_Run]
    values: dict[str, Any]
    outputs: list[Output]


class Session:
    """The cells of one page. A run is reused until something that it rests on may have changed."""

    def __init__(self) -> None:
        self._variables: dict[str, Any] = {}  # one dictionary, since functions hold on to it
        self._reusable: dict[int, _Run] = {}
        self._changed_library: set[str] = set()
        self._steps: Iterator[list[Output]] = iter(())

    def plan(self, request: dict[str, Any]) -> list[int] | None:
        """The places of the cells to run for the last of `sources`, which may be an `exercise`.

        None asks for a new Python: a cell changed a library, and that cannot be taken back.
        """
        sources = request["sources"]
        needs = dependencies(sources)
        places = [*needs[-1].cells, len(sources) - 1]
        if self._changed_library - {sources[place] for place in places}:
            return None
        self._steps = self._run_all(places, sources, needs, request["exercise"])
        return places

    def step(self, _: None = None) -> list[Output]:
        """The outputs of the plan's next cell."""
        return next(self._steps)

    def _run_all(
        self, places: list[int], sources: list[str], needs: list[Needs], exercise: bool
    ) -> Iterator[list[Output]]:
        runs: dict[int, _Run] = {}
        for place in places:
            source, need, asked_for = sources[place], needs[place], place == places[-1]
            after = [runs[cell] for cell in need.cells]
            old = None if asked_for else self._reusable.get(place)
            if old and (old.source, old.imports, old.after) == (source, need.imports, after):
                runs[place] = old
            else:
                runs[place] = self._reusable[place] = self._run(source, need, after)
                failed = any(output["kind"] == "error" for output in runs[place].outputs)
                if need.effects.changes_library:
                    self._changed_library.add(source)
                # Whatever the syntax tree says, nothing that an exercise could reach is used again.
                if (
                    failed
                    or need.mutates
                    or need.effects.changes_library
                    or (exercise and asked_for)
                ):
                    for cell in need.shares:
                        self._reusable.pop(cell, None)
            yield runs[place].outputs

    def _run(self, source: str, need: Needs, after: list[_Run]) -> _Run:
        given = {"__name__": "__main__"} | {n: v for cell in after for n, v in cell.values.items()}
        replaced = need.effects.binds - need.names
        variables = self._variables
        variables.clear()
        variables.update(
            {n: v for n, v in given.items() if v is not _DELETED and n not in replaced}
        )
        outputs = run("\n".join(need.imports), variables) or run(source, variables)
        bound = {*given, *variables} if need.effects.opaque else need.effects.binds
        values = {
            n: variables.get(n, _DELETED) for n in bound if n in variables or n not in replaced
        }
        return _Run(source, need.imports, after, values, outputs)


_page = Session()
plan, step = _page.plan, _page.step
