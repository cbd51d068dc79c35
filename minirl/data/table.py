"""Named columns of text, and the faults that are found in them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

MOST_FAULTS = 20  # that are spelled out; the rest are counted


@dataclass(frozen=True)
class Table:
    """Named columns of text, which remember where in the file each row stood.

    Readers add to `faults` as they go, so that `check` can list them all at once.
    """

    source: str
    separator: str
    names: list[str]
    columns: list[Sequence[str]]
    lines: list[int]
    row_labels: Sequence[str]  # a first column without a name, or nothing
    has_header: bool
    reach: int  # how many of the columns the longest row has cells for
    faults: list[str] = field(default_factory=list)

    def matching(self, name: str) -> list[int]:
        """Return the columns of this name. Case, spaces, - and _ are free."""
        if name in self.names:
            return [self.names.index(name)]
        return [j for j, known in enumerate(self.names) if fold(known) == fold(name)]

    def find(self, names: Iterable[str]) -> list[int]:
        """Return each name's column, or raise with every fault so far."""
        found = {name: self.matching(name) for name in names}
        absent = [self._hinted(name) for name, js in found.items() if not js]
        faults = [
            f"{self.source}: several columns could be {name!r}"
            for name, js in found.items()
            if len(js) > 1
        ]
        if absent:
            faults.append(
                f"{self.source} has no column {', '.join(absent)}; "
                f"its columns are {listing(self.names)}"
            )
        if faults:
            refuse(faults + self.faults)
        return [js[0] for js in found.values()]

    def _hinted(self, name: str) -> str:
        from difflib import get_close_matches  # only now, so that commands start sooner

        close = get_close_matches(name, self.names, 1)
        return repr(name) + (f" (did you mean {close[0]!r}?)" if close else "")

    def remark(self, rows: Sequence[int], j: int, text: str) -> str:
        """Return a remark about column j in these rows, which names the place."""
        place = f"{self.source}, line {self.lines[rows[0]]}, column {self.names[j]!r}"
        return f"{place}: {text}{also([self.lines[i] for i in rows[1:]])}"

    def fault(self, rows: Sequence[int], j: int, problem: str) -> None:
        """Note a problem with column j in these rows, if there are any."""
        if rows:
            self.faults.append(self.remark(rows, j, problem))

    def check(self) -> None:
        """Raise if any fault has been noted."""
        refuse(self.faults)

    def rows_by_cell(self, j: int, cells: Iterable[str]) -> dict[str, list[int]]:
        """Return the rows in which column j holds each of these cells."""
        rows: dict[str, list[int]] = {cell: [] for cell in cells}
        for i, cell in enumerate(self.columns[j] if rows else ()):
            if cell in rows:
                rows[cell].append(i)
        return rows


def refuse(faults: Sequence[str]) -> None:
    """Raise one ValueError with a line for each fault, if there are any."""
    if faults:
        raise ValueError("\n".join(shortened(faults)))


def shortened(remarks: Sequence[str]) -> list[str]:
    """Return the first remarks, and a count of the rest."""
    rest = len(remarks) - MOST_FAULTS
    return [*remarks[:MOST_FAULTS], *([f"and {rest} more"] if rest > 0 else [])]


def also(lines: Sequence[int]) -> str:
    """Name the other lines that have the same fault."""
    if not lines:
        return ""
    return f" (also line{'s' * (len(lines) > 1)} {few(list(map(str, lines)))})"


def fold(name: str) -> str:
    """Return a column's name without the differences that nobody means."""
    return re.sub(r"[\s_-]", "", name.casefold())


def few(words: Sequence[str]) -> str:
    """Join the first dozen words, and count the rest."""
    more = f" and {len(words) - 12} more" if len(words) > 12 else ""
    return ", ".join(words[:12]) + more


def listing(names: Sequence[str]) -> str:
    """Return the first few names in quotes, for a message."""
    return few([repr(name[:40]) for name in names])
