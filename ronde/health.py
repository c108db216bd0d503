"""The site's health: probes for a proxy or a monitor, the administrator's status page, and a full disk."""

import shutil
import sys
from dataclasses import dataclass
from datetime import datetime, timedelta
from http import HTTPStatus
from typing import Any

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.contrib import messages
from django.core.cache import cache
from django.db import Error, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views import defaults
from django_stubs_ext import StrOrPromise
from redis import Redis
from redis.exceptions import RedisError

from accounts.views.access import signed_in
from notifications.actions import resend_mail
from notifications.models import Delivery, OutboxMessage, Webhook
from ronde.middleware import UNTRUSTED_PROXY
from ronde.tasks import back_up, last_backup
from web import disk
from web.encryption import decrypt, is_encrypted
from web.pages import POST, Audience, page
from web.tasks import latest_runs

LOW_SPACE = 500 * 1024 * 1024
LATE = timedelta(minutes=5)
"""How long a message may wait, or a task be overdue, before it is a problem."""
LONGEST_RUNS = {"decklists.tasks.tend_catalogues": timedelta(minutes=30), back_up.name: timedelta(minutes=30)}
MANY_MESSAGES = 3
"""One mistyped address is no reason to alarm every event's staff."""

CHANNELS = {"mail": _("Emails"), "push": _("Phone notifications"), "webhook": _("Webhooks")}
TASKS = {
    "back-up": _("Backups"),
    "deliver-mail": CHANNELS["mail"],
    "deliver-push": CHANNELS["push"],
    "deliver-webhook": CHANNELS["webhook"],
    "send-reminders": _("Reminders of events"),
    "tend-payments": _("Online payment"),
    "start-pods": _("On-demand queues"),
    "tend-catalogues": _("Card imports"),
    "recheck-lists": _("Decklist checks"),
    "remind-of-matches": _("Reminders of match times"),
    "pair-ended-rounds": _("Automatic pairing"),
    "watch-rooms": _("Deadlines of online rounds"),
    "forget-stale-rows": _("Clean-up of accounts"),
    "forget-old-messages": _("Clean-up of messages"),
    "fetch-uniques": _("Fetching of Uniques"),
    "forget-practice": _("Clean-up of practice tables"),
}
PROBLEMS = {
    "disk_full": _("The server’s disk is full: nothing more can be saved. Print the pairings and standings."),
    "disk_low": _("The server’s disk is nearly full. Free some space before results can no longer be saved."),
    "backup_failed": _("The last automatic backup failed."),
    "work_stuck": _("Background work is stuck: messages, deadlines or backups may be late."),
    "mail_undelivered": _("Emails are not getting through. Tell players their tables another way."),
    "push_undelivered": _("Phone notifications are not getting through. Tell players their tables another way."),
    "redis_down": _("Redis does not answer. Events go on, but messages and background work wait."),
    "connections": _("PostgreSQL is running out of connections. Lower RONDE_WEB_WORKERS, or raise max_connections."),
    "proxy": _("Requests seem to come through a proxy, so all visitors share one rate limit. Set RONDE_PROXIES."),
    "unreadable_secrets": _(
        "The secret key has changed, so webhook addresses or second factors cannot be read. Put the former key back."
    ),
}


@dataclass(frozen=True)
class TaskState:
    name: str
    label: StrOrPromise
    state: str
    """`ok`, `late` or `failed`."""
    checked_at: datetime
    error: str
    is_urgent: bool
    """False for the hourly clean-ups."""


def task_states() -> list[TaskState]:
    schedule, states = settings.CELERY_BEAT_SCHEDULE, []
    runs = latest_runs([entry["task"] for entry in schedule.values()])
    for key, entry in schedule.items():
        name, run = entry["task"], runs[entry["task"]]
        period = timedelta(seconds=entry["schedule"])
        # Two periods, because beat starts counting again when it restarts.
        is_late = timezone.now() - run.ended_at > 2 * period + LONGEST_RUNS.get(name, LATE)
        state = "failed" if run.error else "late" if is_late else "ok"
        states.append(TaskState(name, TASKS[key], state, run.ended_at, run.error, period <= LATE))
    return states


def event_problems() -> list[str]:
    """The codes of the problems that an event's staff must know of. One query, since Control asks at each refresh."""
    now, troubled = timezone.now(), {task.name: task for task in task_states() if task.state != "ok" and task.is_urgent}
    backup = troubled.pop(back_up.name, None)
    recent = OutboxMessage.objects.filter(created_at__gt=now - timedelta(hours=1))
    undelivered = recent.filter(Q(due_at=None) | Q(created_at__lt=now - LATE))
    counts = dict(undelivered.values_list("channel").annotate(Count("pk")))
    is_full = _is_disk_full()
    found = {
        "disk_full": is_full,
        "disk_low": not is_full and disk.free_space() < LOW_SPACE,
        "backup_failed": backup and backup.state == "failed",
        "work_stuck": troubled or (backup and backup.state == "late"),
        "mail_undelivered": counts.get("mail", 0) >= MANY_MESSAGES,
        "push_undelivered": counts.get("push", 0) >= MANY_MESSAGES,
    }
    return [code for code, holds in found.items() if holds]


def site_status() -> dict[str, Any]:
    usage, redis = shutil.disk_usage(settings.DATA_DIR), _redis_status()
    tasks = task_states()
    found = {
        "work_stuck": any(task.state != "ok" and not task.is_urgent for task in tasks),
        "redis_down": redis == "down",
        "connections": _connections_used() > 0.8,
        "proxy": cache.get(UNTRUSTED_PROXY),
        "unreadable_secrets": _has_unreadable_secrets(),
    }
    codes = dict.fromkeys([*event_problems(), *(code for code, holds in found.items() if holds)])
    return {
        "problems": [{"code": code, "message": PROBLEMS[code]} for code in codes],
        "disk": {"free": usage.free, "total": usage.total},
        "last_backup": last_backup(),
        "undelivered": [_undelivered(channel) for channel in CHANNELS],
        "tasks": tasks,
    }


def _undelivered(channel: str) -> dict[str, Any]:
    queued = OutboxMessage.objects.filter(channel=channel)
    given_up = (
        Delivery.objects.filter(status=Delivery.Status.FAILED) if channel == "webhook" else queued.filter(due_at=None)
    )
    return {
        "channel": channel,
        "label": CHANNELS[channel],
        "waiting": queued.exclude(due_at=None).count(),
        "given_up": given_up.count(),
        "last_error": queued.exclude(last_error="").order_by("pk").values_list("last_error", flat=True).last() or "",
    }


def _has_unreadable_secrets() -> bool:
    seeds = (each.get("secret", "") for each in Authenticator.objects.values_list("data", flat=True))
    return any(map(is_encrypted, [*Webhook.objects.values_list("url", flat=True), *map(decrypt, seeds)]))


def _connections_used() -> float:
    """The share of PostgreSQL's connections that is taken."""
    if connection.vendor != "postgresql":
        return 0
    with connection.cursor() as cursor:
        cursor.execute("SELECT sum(numbackends) / current_setting('max_connections')::float FROM pg_stat_database")
        return float(cursor.fetchone()[0])


def _is_disk_full() -> bool:
    return disk.was_disk_full() or (connection.vendor == "sqlite" and disk.free_space() < disk.FULL_BELOW)


def _database_status() -> str:
    if _is_disk_full():
        return "disk full"
    try:
        executor = MigrationExecutor(connection)
        return "needs migration" if executor.migration_plan(executor.loader.graph.leaf_nodes()) else "ok"
    except Error:
        return "down"


def _redis_status() -> str:
    if not settings.REDIS_URL:
        return "not used"
    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1, retry=None) as redis:
            redis.ping()
    except RedisError:
        return "down"
    return "ok"


@page(Audience.PUBLIC)
def alive(request: HttpRequest) -> JsonResponse:
    return JsonResponse({"status": "ok"})


@page(Audience.PUBLIC)
def ready(request: HttpRequest) -> JsonResponse:
    """Say whether the site can serve.

    Redis is reported but not required: without it an event goes on, and messages wait.
    """
    database = _database_status()
    return JsonResponse({"database": database, "redis": _redis_status()}, status=200 if database == "ok" else 503)


@page(Audience.ADMINISTRATOR)
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "ronde/status.html", site_status() | {"folder": settings.DATA_DIR})


@page(Audience.ADMINISTRATOR, POST)
def resend(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("Emails queued again: %(count)s.") % {"count": resend_mail(signed_in(request))})
    return redirect("status")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's page for an unhandled error, unless the disk is full: then the page says so."""
    if not disk.is_disk_full(sys.exception()):
        return defaults.server_error(request)
    disk.note_full_disk()
    return HttpResponse(
        render_to_string("507.html", {"reason": disk.DISK_FULL}), status=HTTPStatus.INSUFFICIENT_STORAGE
    )
