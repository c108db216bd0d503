"""The threads in which sockets reach the database."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from queue import SimpleQueue
from typing import Any, TypeVar

from django.db import close_old_connections, connection, transaction
from django.utils import translation

T = TypeVar("T")

POSTGRESQL_WORKERS = 6
READERS = 2
LARGEST_BATCH = 32


@dataclass
class Job:
    language: str
    work: Callable[[], Any]
    """It must leave the transaction usable when it raises, as every action does."""
    answer: Future[Any] = field(default_factory=Future)


class Worker:
    """Does its jobs in order. Those that were waiting share one commit, so a slow disk does not limit the rate."""

    def __init__(self, largest_batch: int) -> None:
        self._largest_batch = largest_batch
        self._jobs: SimpleQueue[Job] = SimpleQueue()
        threading.Thread(target=self._serve, name="ronde-table-worker", daemon=True).start()

    def submit(self, language: str, work: Callable[[], T]) -> Future[T]:
        job = Job(language, work)
        self._jobs.put(job)
        return job.answer

    def _serve(self) -> None:
        while True:
            waiting = [self._jobs.get()]
            while len(waiting) < self._largest_batch and not self._jobs.empty():
                waiting.append(self._jobs.get())
            batch = [job for job in waiting if job.answer.set_running_or_notify_cancel()]
            for job, (value, error) in zip(batch, _commit(batch), strict=True):
                if error:
                    job.answer.set_exception(error)
                else:
                    job.answer.set_result(value)
            close_old_connections()


async def in_worker(room_id: int, language: str, work: Callable[[], T]) -> T:
    """Run a write in the room's own thread, so that its actions are applied in the order in which they came."""
    # SQLite has one writer at a time. PostgreSQL groups commits by itself, and a batch there could deadlock on events.
    worker = _worker(0, LARGEST_BATCH) if connection.vendor == "sqlite" else _worker(room_id % POSTGRESQL_WORKERS, 1)
    return await asyncio.wrap_future(worker.submit(language, work))


async def in_reader(language: str, work: Callable[[], T]) -> T:
    """Run a read in other threads than writes, so that a hall reconnecting at once holds up no game."""

    def read() -> T:
        translation.activate(language)
        try:
            return work()
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_readers(), read)


def _commit(batch: list[Job]) -> list[tuple[Any, Exception | None]]:
    """Run jobs in one transaction, and return each one's value or error. If the commit fails, all get its error."""
    try:
        with transaction.atomic() if len(batch) > 1 else nullcontext():
            outcomes = [_attempt(job) for job in batch]
            if connection.needs_rollback:
                raise transaction.TransactionManagementError("A job broke the transaction that it shared.")
    except Exception as error:
        return [(None, error)] * len(batch)
    return outcomes


def _attempt(job: Job) -> tuple[Any, Exception | None]:
    translation.activate(job.language)
    try:
        return job.work(), None
    except Exception as error:
        return None, error


@cache
def _worker(number: int, largest_batch: int) -> Worker:
    return Worker(largest_batch)


@cache
def _readers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(READERS, thread_name_prefix="ronde-table-reader")
