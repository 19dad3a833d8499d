"""Paired rounds, as in the C++ harness: each worker takes one sample a round, in rotating order."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from .workers import Worker

WARM_UP_ROUNDS = 2
T = TypeVar("T")


def turns(lanes: Sequence[T], rounds: int) -> Iterator[tuple[int, T]]:
    """Each lane with the round's number, which is negative while the code warms up."""
    for number in range(WARM_UP_ROUNDS + rounds):
        first = number // 2 % len(lanes)
        order = [*lanes[first:], *lanes[:first]]
        for lane in reversed(order) if number % 2 else order:
            yield number - WARM_UP_ROUNDS, lane


def take_sample(worker: Worker, metric: str, number: int) -> tuple[float, int]:
    """The CPU nanoseconds for each unit of work, and the checksum."""
    worker.call("prepare", {"metric": metric, "round": number})
    before = worker.cpu_ns()
    answer = worker.call("sample", {"metric": metric})
    return (worker.cpu_ns() - before) / answer["count"], answer["checksum"]
