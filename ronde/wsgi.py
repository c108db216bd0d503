import os
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from servestatic import ServeStatic

from ronde.startup import freeze_gc, prepare_server

A_YEAR = 365 * 24 * 3600

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ronde.settings")
site = get_wsgi_application()
prepare_server()

from ronde.middleware import without_odd_charsets  # noqa: E402 (it needs the apps loaded)

# Around Django, not inside it: servestatic's middleware is asynchronous, which would cost every page two thread hops.
pages = without_odd_charsets(site)
application = ServeStatic(pages, autorefresh=settings.DEBUG, max_age=0 if settings.DEBUG else A_YEAR)
for app in apps.get_app_configs():
    if (folder := Path(app.path) / "static").is_dir():
        application.add_files(folder, prefix=settings.STATIC_URL)
freeze_gc()
