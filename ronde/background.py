"""Celery's worker and beat as threads, for the laptop, where nothing else is running."""

import threading

from celery.beat import Scheduler, Service

from ronde.celery import app


def start_background_tasks() -> None:
    app.loader.import_default_modules()
    worker = app.WorkController(pool_cls="threads", concurrency=3, prefetch_multiplier=0, without_mingle=True)
    beat = Service(app, max_interval=5, scheduler_cls=Scheduler)
    threading.Thread(target=worker.start, name="ronde-worker", daemon=True).start()
    threading.Thread(target=beat.start, name="ronde-beat", daemon=True).start()
