"""A case runs scenarios, and holds what it measures against its criteria."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from runner import Runner


@dataclass(frozen=True)
class Finding:
    criterion: str
    measured: str
    passed: bool
    own: bool = False
    """The source has no number for it, so the threshold is the project's."""
    binding: bool = True
    """False where a miss is what the product intends, and is shown without failing the run."""

    @property
    def fails(self) -> bool:
        return self.binding and not self.passed

    @property
    def verdict(self) -> str:
        return "pass" if self.passed else "MISS" if self.binding else "miss, as intended"


@dataclass(frozen=True)
class Case:
    name: str
    """For --only."""
    setup: str
    judge: Callable[[Runner], Iterable[Finding]]
    quick: bool = False
    """Whether `./dev test` runs it too."""


def span(values: Iterable[float], digits: int = 1) -> str:
    """The least and the greatest, or one number where they round alike."""
    ordered = sorted(values)
    low, high = (f"{value:.{digits}f}" for value in (ordered[0], ordered[-1]))
    return low if low == high else f"{low} to {high}"


def series(values: Iterable[float], digits: int = 1) -> str:
    return ", ".join(f"{value:.{digits}f}" for value in values)
