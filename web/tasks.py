"""Celery tasks: asking for one without waiting for a Redis that is down, and running each apart from the others."""

import logging
import threading
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from celery import Task, current_app
from django.conf import settings
from django.core.cache import cache
from django.db import Error, connection, transaction
from django.utils import timezone
from filelock import FileLock, Timeout
from kombu.exceptions import OperationalError

SLOW_SECONDS = 0.9
REST_SECONDS = 10

logger = logging.getLogger(__name__)


class Outage:
    """A circuit breaker: a silent server costs a timeout each time it is asked, so it is left alone for a while."""

    def __init__(self) -> None:
        self.ends_at = 0.0

    @property
    def is_on(self) -> bool:
        return time.monotonic() < self.ends_at

    @contextmanager
    def watching(self) -> Iterator[None]:
        """A quick failure, such as a refused connection, costs nothing and starts no outage."""
        started = time.monotonic()
        try:
            yield
        except Exception:
            if (now := time.monotonic()) - started >= SLOW_SECONDS:
                self.ends_at = now + REST_SECONDS
            raise


redis_outage = Outage()


def start_task(name: str, *arguments: Any) -> None:
    """Ask for a task once the transaction commits. The broker may be down, so beat must also find the work."""

    def ask() -> None:
        if redis_outage.is_on:
            return
        try:
            with redis_outage.watching():
                current_app.send_task(name, arguments, retry=False)
        except OperationalError as error:
            logger.warning("The broker is unreachable, so %s waits: %s", name, error)

    transaction.on_commit(ask, robust=True)


@dataclass(frozen=True)
class Run:
    """How a task's latest run ended."""

    ended_at: datetime
    error: str = ""


class ThreadedTask(Task):  # type: ignore[type-arg]
    """The class of every task. The worker hands it to a thread of that task's own, and is free at once.

    So a hanging mail server or a long download holds up no other task, whatever the worker's pool and concurrency.
    A task runs once at a time on the whole site, and equal calls that wait are merged. A worker that stops does not
    wait for it, so it must be safe to kill, and beat must find its work again.
    """

    _guard = threading.Lock()
    _waiting: dict[str, list[tuple[tuple[Any, ...], dict[str, Any]]]] = {}

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self.request.called_directly or self.request.is_eager:
            return self.run(*args, **kwargs)
        with self._guard:
            if self.name not in self._waiting:
                threading.Thread(target=self._run_waiting, name=self.name, daemon=True).start()
            if (args, kwargs) not in (calls := self._waiting.setdefault(self.name, [])):
                calls.append((args, kwargs))
        return None

    def _run_waiting(self) -> None:
        while True:
            with self._guard:
                if not self._waiting[self.name]:
                    del self._waiting[self.name]
                    return
                args, kwargs = self._waiting[self.name].pop(0)
            failure = ""
            try:
                while not self._run_if_free(args, kwargs):
                    time.sleep(1)
            except Exception as error:
                logger.exception("The task %s failed", self.name)
                failure = f"{type(error).__name__}: {error}"[:300]
            cache.set(f"task:{self.name}", Run(timezone.now(), failure), None)

    def _run_if_free(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
        try:
            with task_lock(self.name) as is_held:
                if is_held:
                    self.run(*args, **kwargs)
                return is_held
        finally:
            connection.close()


@contextmanager
def task_lock(name: str) -> Iterator[bool]:
    """Try to take a task's site-wide lock, and yield whether that worked. It is freed when its process dies."""
    with ExitStack() as stack:
        if connection.vendor == "postgresql":
            if is_held := _advisory_lock("pg_try_advisory_lock", name):
                stack.callback(_unlock, name)
        else:
            try:
                stack.enter_context(FileLock(settings.DATA_DIR / "locks" / name, timeout=0))
                is_held = True
            except Timeout:
                is_held = False
        yield is_held


def _advisory_lock(function: str, name: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(%s)", [zlib.crc32(name.encode())])
        return bool(cursor.fetchone()[0])


def _unlock(name: str) -> None:
    # A connection that failed has lost its locks already.
    with suppress(Error):
        _advisory_lock("pg_advisory_unlock", name)


def is_running(name: str) -> bool:
    with task_lock(name) as is_free:
        return not is_free


def latest_runs(names: list[str]) -> dict[str, Run]:
    """Return each task's latest run. One that never ran counts from now, so that it shows as late in time."""
    found = cache.get_many([f"task:{name}" for name in names])
    for key in {f"task:{name}" for name in names} - found.keys():
        found[key] = Run(timezone.now())
        cache.add(key, found[key], None)
    return {name: found[f"task:{name}"] for name in names}
