"""Reads a results file into checked records. Keys that it doesn't know are left alone."""

import gzip
import io
import json
import zlib
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from .intervals import FEWEST_ROUNDS, Interval, exactly, paired_ratio

SCHEMA = 1
MAX_FILE_BYTES = 256 << 20
# Beyond any 64-bit count, and far enough inside a float's range to draw.
MAX_MAGNITUDE = 1e30
MAX_COUNTS = 256
CORPUS_COUNTS = ("files", "bytes", "lines", "tokens", "nodes")
# Words and flags that only some rows have. docs/results.md says which.
NOTES = ("probe", "nearest_layout", "role", "properties", "commonest_class", "cause", "remedy")
FLAGS = ("have_lines", "have_offsets", "have_file")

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
    samples: tuple[float, ...] = ()
    series: tuple[float, ...] = ()
    owners: float = 0
    # Of the rounds that only the subjects of an open decision took, and the control of all rounds.
    extra_samples: tuple[float, ...] = ()
    extra_control: Interval | None = None
    # The keys of `NOTES` that it has.
    notes: dict[str, str] = field(default_factory=dict, compare=False)
    # The keys of `FLAGS` that are true.
    flags: frozenset[str] = frozenset()

    @property
    def managed(self) -> bool:
        return self.runtime not in ("", "glibc", "jemalloc")

    @property
    def trusted(self) -> Interval | None:
        """The figure, if it may be set beside others."""
        return self.estimate if self.status in ("ok", "sampled") else None

    def paired(self, other: "Row") -> Interval | None:
        """The ratio of the two times, if they have the same rounds."""
        controls = [row.control.value if row.control else 1 for row in (self, other)]
        if (not len(self.samples) == len(other.samples) >= FEWEST_ROUNDS
                or min(*self.samples, *other.samples, *controls) < 1 / MAX_MAGNITUDE):
            return None
        if self is other:
            return exactly(1.0)
        return paired_ratio(self.samples, other.samples, *controls)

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
    # A lone number is a list of one.
    profile: dict[str, tuple[float, ...]]


@dataclass(frozen=True)
class Embedded:
    """What a span layout adds to a token, or to a node."""

    bytes: int
    align: int
    # With the objects that it owns, by managed runtime.
    managed: dict[str, float]


@dataclass(frozen=True)
class Subject:
    study: str
    name: str
    summary: str
    origin: str
    limits: str
    lossy: bool
    needs: list[str]
    # For a token and a node: the pointers, words and halves that it embeds, then each object's.
    slots: dict[str, list[tuple[float, ...]]]
    # These three are only in results of method 2.
    embedded: dict[str, Embedded] = field(default_factory=dict)
    offsets: str = ""
    own: bool = False
    # For a layout that is only a JavaScript module: its file, and the fields that it adds.
    module: str = ""
    fields: list[str] = field(default_factory=list)

    @property
    def ours(self) -> bool:
        """It is a design of locbench's. A user's is `own`."""
        return self.origin.startswith("ours") and not self.own

    @property
    def label(self) -> str:
        return self.name + " (ours)" * self.ours

    def embedded_slots(self, item: str) -> tuple[float, ...]:
        return (self.slots.get(item) or [()])[0]


@dataclass(frozen=True)
class Results:
    context: dict[str, Any]
    corpora: dict[str, Corpus]
    subjects: dict[tuple[str, str], Subject]
    rows: list[Row]
    # Of its file, where a report has several.
    name: str = ""
    # The description of the user's compiler, as it was stored.
    compiler: "Fields | None" = field(default=None, compare=False)

    @property
    def source(self) -> str:
        return f", from {self.name}" if self.name else ""

    def corpus_label(self, name: str) -> str:
        known = self.corpora.get(name)
        return f"{name} (generated)" if known and known.generated else name

    def subject_label(self, row: Row) -> str:
        known = self.subjects.get((row.study, row.subject))
        return known.label + " (lossy)" * known.lossy if known else row.subject


def group(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    """In order of first appearance."""
    groups: dict[K, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


class Malformed(Exception):
    """Holds the place and the cause."""


class Fields:
    """A JSON object that knows its place in the file. A null counts as absent."""

    def __init__(self, value: object, place: str) -> None:
        if not isinstance(value, dict):
            raise Malformed(f"{place or 'top level'}: expected an object")
        self.values: dict[str, Any] = value
        self.prefix = f"{place}." if place else ""

    def fault(self, key: str, expected: str) -> Malformed:
        return Malformed(f"{self.prefix}{key}: expected {expected}")

    def get(self, key: str, kind: type[T], expected: str, default: T | None) -> T:
        value = default if self.values.get(key) is None else self.values[key]
        if not isinstance(value, kind):
            raise self.fault(key, expected)
        return value

    def text(self, key: str, default: str | None = "") -> str:
        return self.get(key, str, "a string", default)

    def flag(self, key: str) -> bool:
        return self.get(key, bool, "true or false", False)

    def number(self, key: str) -> float | None:
        value: float | None = self.values.get(key)
        if value is None or (type(value) in (int, float) and abs(value) <= MAX_MAGNITUDE):
            return value
        raise self.fault(key, f"a number of at most {MAX_MAGNITUDE:g}")

    def numbers(self, key: str, values: object = None) -> tuple[float, ...]:
        """Those of the key, or `values` that lie within it."""
        given = self.values.get(key) if values is None else values
        given = given if isinstance(given, list) else [] if given is None else [given]
        if not all(type(one) in (int, float) and abs(one) <= MAX_MAGNITUDE for one in given):
            raise self.fault(key, "a list of numbers")
        return tuple(given)

    def counts(self, key: str, values: object = None, most: float = MAX_MAGNITUDE
               ) -> tuple[float, ...]:
        counts = self.numbers(key, values)
        if len(counts) > MAX_COUNTS or not all(0 <= count <= most for count in counts):
            raise self.fault(key, f"at most {MAX_COUNTS} counts, from 0 to {most:g}")
        return counts

    def texts(self, key: str) -> list[str]:
        values = self.get(key, list, "a list of strings", [])
        if not all(isinstance(value, str) for value in values):
            raise self.fault(key, "a list of strings")
        return values

    def child(self, key: str) -> "Fields":
        return Fields(self.get(key, dict, "an object", {}), self.prefix + key)

    def children(self, key: str, required: bool = False) -> list["Fields"]:
        values = self.get(key, list, "a list", None if required else [])
        return [Fields(value, f"{self.prefix}{key}[{at}]") for at, value in enumerate(values)]


def parse_estimate(fields: Fields) -> Interval | None:
    value, low, high = (fields.number(key) for key in ("value", "low", "high"))
    if value is None:
        return None
    if low is None or high is None:
        return exactly(value)
    if low > high:
        raise fields.fault("low", "no more than high")
    return Interval(value, low, high)


def parse_row(fields: Fields) -> Row:
    variant = fields.child("variant")
    return Row(
        study=fields.text("study", None),
        corpus=fields.text("corpus", None),
        subject=fields.text("subject", None),
        runtime=fields.text("runtime"),
        variant=tuple((key, variant.text(key, None)) for key in sorted(variant.values)),
        metric=fields.text("metric", None),
        estimate=parse_estimate(fields),
        unit=fields.text("unit"),
        origin=fields.text("origin", "of unstated origin"),
        status=fields.text("status", None),
        reason=fields.text("reason"),
        ratio=parse_estimate(fields.child("ratio")),
        ratio_to=fields.child("ratio").text("to"),
        control=parse_estimate(fields.child("control")),
        tied_with=frozenset(fields.texts("tied_with")),
        replay=fields.flag("replay"),
        confirmed=fields.flag("confirmed"),
        samples=fields.numbers("samples"),
        series=fields.numbers("series"),
        owners=fields.number("owners") or 0,
        extra_samples=fields.child("extra").numbers("samples"),
        extra_control=parse_estimate(fields.child("extra").child("control")),
        notes={key: fields.text(key) for key in NOTES if key in fields.values},
        flags=frozenset(key for key in FLAGS if key in fields.values and fields.flag(key)),
    )


def parse_rows(top: Fields) -> list[Row]:
    rows = [parse_row(fields) for fields in top.children("measurements", required=True)]
    seen: dict[Hashable, int] = {}
    for index, row in enumerate(rows):
        key = (row.study, row.corpus, row.subject, row.runtime, row.variant, row.metric)
        if seen.setdefault(key, index) != index:
            raise Malformed(f"measurements[{index}]: has the key of measurements[{seen[key]}]")
    return rows


def parse_corpus(fields: Fields) -> Corpus:
    changes, profile = fields.child("normalised"), fields.child("profile")
    return Corpus(
        name=fields.text("name", None),
        description=fields.text("description"),
        generated=fields.flag("generated"),
        digest=fields.text("digest"),
        counts={key: fields.number(key) for key in CORPUS_COUNTS},
        normalised={key: changes.number(key) for key in changes.values},
        profile={key: profile.counts(key) for key in profile.values},
    )


def parse_embedded(fields: Fields) -> Embedded:
    size, align = (int(sum(fields.counts(key))) for key in ("bytes", "align"))
    managed = fields.child("managed")
    return Embedded(size, align or 1, {key: sum(managed.counts(key)) for key in managed.values})


def parse_subject(fields: Fields) -> Subject:
    slots, embedded = fields.child("slots"), fields.child("embedded")
    return Subject(
        study=fields.text("study", None),
        name=fields.text("name", None),
        summary=fields.text("summary"),
        origin=fields.text("origin"),
        limits=fields.text("limits"),
        lossy=fields.flag("lossy"),
        needs=fields.texts("needs"),
        slots={key: [slots.counts(key, one, 255) for one in slots.get(key, list, "a list", [])]
               for key in slots.values},
        embedded={key: parse_embedded(embedded.child(key)) for key in embedded.values},
        offsets=fields.text("offsets"),
        own=fields.flag("own"),
        module=fields.text("module"),
        fields=fields.texts("fields"),
    )


def parse_results(top: Fields) -> Results:
    top.child("context").number("confidence")
    subjects = map(parse_subject, top.children("subjects"))
    return Results(
        context=top.child("context").values,
        corpora={corpus.name: corpus for corpus in map(parse_corpus, top.children("corpora"))},
        subjects={(subject.study, subject.name): subject for subject in subjects},
        rows=parse_rows(top),
        compiler=top.child("compiler") if top.values.get("compiler") is not None else None,
    )


def parse_json(data: bytes, **options: Any) -> object:
    if len(data) > MAX_FILE_BYTES:
        raise Malformed(f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    try:
        return json.loads(data.decode().removeprefix("\ufeff"), **options)
    except UnicodeDecodeError as error:
        raise Malformed(f"offset {error.start}: not UTF-8") from error
    except json.JSONDecodeError as error:
        cause = f"cut short or not JSON ({error.msg.removesuffix(' at')})"
        raise Malformed(f"line {error.lineno}, column {error.colno}: {cause}") from error
    except RecursionError as error:
        raise Malformed("nested too deeply") from error
    except ValueError as error:
        raise Malformed("a number has too many digits") from error


def read_unpacked(path: Path) -> bytes:
    """At most one byte over the limit."""
    with path.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    try:
        return (gzip.open(io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
                if data.startswith(b"\x1f\x8b") else data)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Malformed("its gzip data is cut short or damaged") from error


def read_results(path: Path) -> Results:
    remedy = "write results with `locbench run -o FILE`"
    try:
        top = Fields(parse_json(read_unpacked(path)), "")
        schema = top.number("schema")
        if schema is not None and schema > SCHEMA:
            remedy = "use the locbench that wrote it"
            raise Malformed(f"schema: {schema} is newer than this version's {SCHEMA}")
        if schema != SCHEMA:
            raise top.fault("schema", str(SCHEMA))
        return parse_results(top)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; {remedy}") from error
    except Malformed as error:
        raise InputError(f"{path}: {error}; {remedy}") from error
