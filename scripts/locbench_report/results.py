"""The records of results files. `locbench report` has checked them, and has paired their times."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .intervals import Interval

NATIVE = ("glibc", "jemalloc")
CORPUS_COUNTS = ("files", "bytes", "lines", "tokens", "nodes")
# What a layout may rely on without paying for it in its bytes, and the words that say so.
UNCOUNTED = {
    "text": "keeps the source text alive",
    "file": "needs the caller to know an item's file",
    "ordinal": "needs an item's index in its array",
}

Json = dict[str, Any]
Variant = tuple[tuple[str, str], ...]
T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class InputError(Exception):
    """Bad usage or input. The message has the file, the place, the cause and the remedy."""


@dataclass(frozen=True)
class Row:
    study: str
    corpus: str
    subject: str
    runtime: str
    variant: Variant
    metric: str
    estimate: Interval | None
    unit: str
    origin: str
    status: str
    reason: str
    # The stored `ratio` and `tied_with` count only where there are no samples to pair.
    ratio: Interval | None
    ratio_to: str
    control: Interval | None
    tied_with: frozenset[str]
    replay: bool
    # Whether a probe has confirmed the model, for a modelled row.
    confirmed: bool
    series: tuple[float, ...]
    owners: float
    # By subject: its ratio to each that has the same rounds.
    ratios: Json = field(compare=False)

    @property
    def managed(self) -> bool:
        return self.runtime not in ("", *NATIVE)

    @property
    def trusted(self) -> Interval | None:
        """The figure, if it may be set beside others."""
        return self.estimate if self.status in ("ok", "sampled") else None

    def paired(self, other: "Row") -> Interval | None:
        """The ratio of the two times, if they have the same rounds."""
        keys = {(one.corpus, one.runtime, one.variant, one.metric) for one in (self, other)}
        ratio = self.ratios.get(other.subject) if len(keys) == 1 else None
        return Interval(**ratio) if ratio else None

    def over(self, other: "Row") -> Interval | None:
        """The paired ratio, or else every quotient that the two figures allow."""
        own, below = self.trusted, other.trusted
        if own is None or below is None:
            return None
        return self.paired(other) or (own.over(below) if below.low > 0 else None)

    def ties(self, other: "Row") -> bool:
        if ratio := self.paired(other):
            return ratio.holds(1)
        return other.subject in self.tied_with or self.subject in other.tied_with


@dataclass(frozen=True)
class Corpus:
    name: str
    description: str
    generated: bool
    digest: str
    counts: dict[str, float | None]
    normalised: dict[str, float | None]
    unclosed: Json
    # A lone number is a list of one.
    profile: dict[str, tuple[float, ...]]


@dataclass(frozen=True)
class Subject:
    study: str
    name: str
    summary: str = ""
    origin: str = ""
    limits: str = ""
    lossy: bool = False
    needs: list[str] = field(default_factory=list)
    own: bool = False

    @property
    def label(self) -> str:
        return self.name + " (ours)" * (self.origin.startswith("ours") and not self.own)


@dataclass(frozen=True)
class Results:
    context: dict[str, Any]
    corpora: dict[str, Corpus]
    subjects: dict[tuple[str, str], Subject]
    rows: list[Row]
    # Of its file, where a report has several.
    name: str

    @property
    def source(self) -> str:
        return f", from {self.name}" if self.name else ""

    def corpus_label(self, name: str) -> str:
        known = self.corpora.get(name)
        return f"{name} (generated)" if known and known.generated else name

    def subject_label(self, row: Row) -> str:
        known = self.subjects.get((row.study, row.subject))
        return known.label + " (lossy)" * known.lossy if known else row.subject

    def uncounted(self, study: str, name: str, managed: bool) -> list[str]:
        known = self.subjects.get((study, name))
        paid = "ordinal" if managed or self.context.get("host") == "objects" else ""
        return [need for need in UNCOUNTED if known and need in known.needs and need != paid]


def group(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In order of first appearance."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def estimate_of(data: Json | None) -> Interval | None:
    if not data or (value := data.get("value")) is None:
        return None
    return Interval(value, data.get("low", value), data.get("high", value))


def without_nulls(data: Json) -> Json:
    return {key: value for key, value in data.items() if value is not None}


def row_of(data: Json, ratios: Json, renamed: dict[str, str]) -> Row:
    return Row(
        data["study"], renamed.get(data["corpus"], data["corpus"]), data["subject"],
        data["runtime"], tuple(sorted(data.get("variant", {}).items())), data["metric"],
        estimate_of(data), data["unit"], data.get("origin", "of unstated origin"), data["status"],
        data.get("reason", ""), estimate_of(data.get("ratio")), data.get("ratio", {}).get("to", ""),
        estimate_of(without_nulls(data.get("control", {}))), frozenset(data.get("tied_with", ())),
        data.get("replay", False), data.get("confirmed", False), tuple(data.get("series", ())),
        data.get("owners", 0), ratios)


def corpus_of(data: Json, name: str) -> Corpus:
    return Corpus(name, data.get("description", ""), data.get("generated", False),
                  data.get("digest", ""), {key: data.get(key) for key in CORPUS_COUNTS},
                  data.get("normalised", {}), data.get("unclosed", {}),
                  {key: tuple(counts if isinstance(counts, list) else [counts])
                   for key, counts in data.get("profile", {}).items()})


def runs_in(given: Json) -> list[Results]:
    runs = []
    for data, more in zip(given["results"], given["advice"]["runs"]):
        renamed = more["renamed"]
        subjects = (Subject(**{key: one[key] for key in Subject.__annotations__ if key in one})
                    for one in map(without_nulls, data.get("subjects") or []))
        runs.append(Results(
            data.get("context", {}),
            {renamed[one["name"]]: corpus_of(without_nulls(one), renamed[one["name"]])
             for one in data.get("corpora", [])},
            {(one.study, one.name): one for one in subjects},
            [row_of(without_nulls(one), ratios, renamed)
             for one, ratios in zip(data["measurements"], more["paired"])],
            more["name"] * (len(given["results"]) > 1)))
    return runs
