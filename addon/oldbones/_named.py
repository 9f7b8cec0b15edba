"""Gives a document's parts by position or by name."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Protocol, TypeVar, overload

from ._errors import ArgumentError, MissingError, printable

_MOST_LISTED = 60


class _HasName(Protocol):
    @property
    def name(self) -> str: ...


_Item = TypeVar("_Item", bound=_HasName)


def listing(names: Sequence[str]) -> str:
    """Returns the names for a message, or the first of them if they are many."""
    more = f", and {len(names) - _MOST_LISTED} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(map(printable, names[:_MOST_LISTED])) + more or "none"


class Named(Sequence[_Item]):
    """Gives items by position or by name. Of several with one name the first is found."""

    __slots__ = ("_by_name", "_items", "_kind", "_positions", "_spelt_out")

    def __init__(
        self, kind: str, items: list[_Item], spelt_out: Callable[[str], str] = lambda name: name
    ) -> None:
        """`spelt_out` gives the name that another stands for, such as a slot's number."""
        self._kind, self._items, self._spelt_out = kind, items, spelt_out
        self._by_name: dict[str, list[_Item]] | None = None
        self._positions: dict[int, int] = {}

    def _alike(self, name: str) -> list[_Item]:
        """Returns the items of that name in any letter case, as a list that edits keep up."""
        if self._by_name is None:
            self._by_name = defaultdict(list)
            for item in self._items:
                self._by_name[item.name.lower()].append(item)
        return self._by_name[name.lower()]

    def _find(self, name: str) -> Iterator[_Item]:
        yield from (item for item in self._alike(name) if item.name == name)
        spelt_out = self._spelt_out(name)
        yield from (item for item in self._alike(spelt_out) if item.name == spelt_out)

    def _require_free(self, name: str, but: Callable[[_Item], object]) -> None:
        if taken := [item for item in self._alike(name) if not but(item)]:
            raise ArgumentError(
                f'there is a {self._kind} "{printable(taken[0].name)}" already; choose another name'
            )

    def _renaming(self, item: _Item, name: str) -> None:
        """Must be called just before the item gets that name."""
        self._alike(item.name).remove(item)
        self._alike(name).append(item)

    def _position(self, item: _Item) -> int:
        if not self._positions:
            self._positions = {id(each): index for index, each in enumerate(self._items)}
        return self._positions[id(item)]

    def _insert(self, position: int, item: _Item) -> None:
        self._alike(item.name).append(item)
        self._items.insert(position, item)
        self._positions = {}

    def _remove(self, item: _Item) -> int:
        """Returns the position that it had."""
        self._alike(item.name).remove(item)
        position = self._items.index(item)
        del self._items[position]
        self._positions = {}
        return position

    def _replace_all(self, items: list[_Item]) -> None:
        self._items, self._by_name, self._positions = items, None, {}

    def _reorder(self, order: list[int]) -> None:
        self._items = [self._items[each] for each in order]
        self._positions = {}

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[_Item]:
        """Goes through the items that are there now, so that a loop may add and remove some."""
        return iter(self._items[:])

    def __contains__(self, item: object) -> bool:
        return any(self._find(item)) if isinstance(item, str) else item in self._items

    def __repr__(self) -> str:
        return repr(self._items)

    @overload
    def __getitem__(self, key: int | str) -> _Item: ...
    @overload
    def __getitem__(self, key: slice) -> list[_Item]: ...
    def __getitem__(self, key: int | str | slice) -> _Item | list[_Item]:
        try:
            if isinstance(key, str):
                return next(self._find(key))
            return self._items[key]
        except (IndexError, StopIteration):
            names = listing([item.name for item in self._items])
            raise MissingError(f"there is no {self._kind} {key!r}; there are: {names}") from None
