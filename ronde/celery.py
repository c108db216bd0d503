import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ronde.settings")
app = Celery("ronde")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()
