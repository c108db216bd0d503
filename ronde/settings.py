"""Settings, all from the environment. With none, Ronde is one process on SQLite. See docs/reference/settings.md."""

from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext

from ronde import SITE_PACKAGES
from ronde import environment as env
from ronde.environment import DATABASE_FILE, data_folder, is_demo, secret_key
from ronde.log_format import name_the_route

django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = data_folder()
DEMO = is_demo()
# Anyone may sign in to the demo, so it shares no database, key or mail server with a real site.
DATABASE_URL, MAIL_SERVER, _given_key = (
    "" if DEMO else env.text(name) for name in ("DATABASE_URL", "EMAIL_URL", "RONDE_SECRET_KEY")
)
REDIS_URL = "" if DEMO else env.redis_address("REDIS_URL")
REDIS_PREFIX: str = env.text("RONDE_REDIS_PREFIX", default="ronde")
PUBLIC_URL: str = env.site_address("RONDE_PUBLIC_URL", default="http://127.0.0.1:8000")
CARD_MIRROR: str = env.text("RONDE_CARD_MIRROR").rstrip("/")
ONLINE: bool = env.switch("RONDE_ONLINE", default=True)
PROXIES: int = env.number("RONDE_PROXIES", default=0)
DETECTS_PROXY = not env.text("RONDE_PROXIES")

DEBUG = env.switch("RONDE_DEBUG", default=False)
SECRET_KEY = _given_key or secret_key(DATA_DIR)
ALLOWED_HOSTS = [
    *env.words("RONDE_ALLOWED_HOSTS"),
    urlsplit(PUBLIC_URL).hostname,
    "localhost",
    "127.0.0.1",
    "[::1]",
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
if PUBLIC_URL.startswith("https://"):
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
    SECURE_HSTS_SECONDS = env.number("RONDE_HSTS_SECONDS", default=180 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = env.switch("RONDE_HSTS_SUBDOMAINS", default=False)
    SECURE_HSTS_PRELOAD = env.switch("RONDE_HSTS_PRELOAD", default=False)
    # Django advises both, but they bind the host's other sites, and browsers keep them for months.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "ronde",
    "accounts",
    "identities",
    "notifications",
    "tournaments",
    "payments",
    "shop",
    "decklists",
    "judging",
    "weekends",
    "scheduling",
    # Installed even when switched off: stored rooms must still follow a re-pair, a deletion or a migration.
    "online",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.discord",
    "allauth.socialaccount.providers.google",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]
MIDDLEWARE = [
    "ronde.middleware.visitor_behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "ronde.middleware.CorsForPublicReads",
    "ronde.middleware.content_security_policy",
    "tournaments.views.offline.offline_page_when_asked",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "ronde.middleware.CommonExceptForProbes",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "ronde.middleware.request_size_limit",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "ronde.urls"
WSGI_APPLICATION = "ronde.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static", "ronde.templatetags.site"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "tournaments.views.access.event_context",
            ],
        },
    }
]
FORM_RENDERER = "web.pages.FormRenderer"
# The address changes with any static file, so phones may keep each one for good.
_static_files = sorted(path for package in SITE_PACKAGES for path in (BASE_DIR / package / "static").rglob("*.*"))
STATIC_URL = f"/static/{sha256(b''.join(map(Path.read_bytes, _static_files))).hexdigest()[:10]}/"

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, dict[str, Any]] = {
    "default": env.database("DATABASE_URL")
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / DATABASE_FILE}
}
DATABASES["default"].update(CONN_MAX_AGE=60, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Immediate transactions take the write lock first, which is what a row lock does on PostgreSQL.
    DATABASES["default"]["OPTIONS"] = {
        # Without `fullfsync`, macOS leaves a commit in the disk's own cache.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).update(connect_timeout=10)
    # How `ronde restore` sees that the site is running on another machine.
    DATABASES["default"]["OPTIONS"].setdefault("application_name", "ronde")

CELERY_BROKER_URL = REDIS_URL or "memory://localhost/"
# Beat finds the work of a lost task. With `ack_emulation`, a worker that holds a task when Redis stops would crash.
CELERY_BROKER_TRANSPORT_OPTIONS = (
    {"global_keyprefix": f"{REDIS_PREFIX}:", "max_retries": 0, "ack_emulation": False}
    # Or a Redis that has gone silent would hold for good each request that asks for a task.
    | {"socket_connect_timeout": 1, "socket_timeout": 2}
    if REDIS_URL
    else {"polling_interval": 0.2}
)
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_BEAT_SCHEDULE: dict[str, dict[str, Any]] = {
    "tend-catalogues": {"task": "decklists.tasks.tend_catalogues", "schedule": 15},
    "recheck-lists": {"task": "decklists.tasks.recheck_lists", "schedule": 300},
    "forget-stale-rows": {"task": "accounts.tasks.forget_stale_rows", "schedule": 3600},
    "forget-old-messages": {"task": "notifications.tasks.forget_old_messages", "schedule": 3600},
    "deliver-mail": {"task": "notifications.tasks.deliver_mail", "schedule": 10},
    "deliver-push": {"task": "notifications.tasks.deliver_push", "schedule": 10},
    "deliver-webhook": {"task": "notifications.tasks.deliver_webhook", "schedule": 10},
    "send-reminders": {"task": "tournaments.tasks.send_reminders", "schedule": 300},
    "tend-payments": {"task": "payments.tasks.tend_online_payments", "schedule": 30},
    "remind-of-matches": {"task": "scheduling.tasks.remind_of_matches", "schedule": 60},
    "pair-ended-rounds": {"task": "scheduling.tasks.pair_ended_rounds", "schedule": 60},
    "start-pods": {"task": "weekends.tasks.start_waiting_pods", "schedule": 30},
    "back-up": {"task": "ronde.tasks.back_up", "schedule": 60},
}
if ONLINE:
    CELERY_BEAT_SCHEDULE["watch-rooms"] = {"task": "online.tasks.watch_deadlines", "schedule": 30}
    CELERY_BEAT_SCHEDULE["fetch-uniques"] = {"task": "online.tasks.fetch_uniques", "schedule": 120}
    CELERY_BEAT_SCHEDULE["forget-practice"] = {"task": "online.tasks.forget_old_practice", "schedule": 3600}
CHANNEL_LAYERS: dict[str, dict[str, Any]] = {"default": {"BACKEND": "ronde.backends.LocalChannelLayer"}}
CACHES: dict[str, dict[str, Any]] = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
if REDIS_URL:
    CHANNEL_LAYERS["default"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": REDIS_PREFIX},
    }
    CACHES["default"] = {
        "BACKEND": "ronde.backends.ForgivingRedisCache",
        "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
        "LOCATION": REDIS_URL,
        "KEY_PREFIX": REDIS_PREFIX,
    }

# Without a mail server, mail is dropped. Printing it would put invitations and private links in the log.
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
_mail = env.mail_server("EMAIL_URL") if MAIL_SERVER else {}
vars().update(_mail)
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.text("RONDE_FROM_EMAIL", default=env.default_sender(_mail.get("EMAIL_HOST_USER"), PUBLIC_URL))
# Push services to accept besides the browser makers' own, such as https://push.example.org.
PUSH_ORIGINS: list[str] = env.words("RONDE_PUSH_ORIGINS")
STRIPE_API_URL = "https://api.stripe.com"

# Each app's share of an account's export and erasure, and of an event file. Lowest app first.
PERSONAL_DATA_MODULES = [
    f"{app}.personal_data"
    for app in (
        "accounts",
        "identities",
        "notifications",
        "tournaments",
        "payments",
        "shop",
        "scheduling",
        "decklists",
        "judging",
        "weekends",
        "online",
    )
]
EVENT_FILE_MODULES = [
    f"{app}.event_file"
    for app in ("tournaments", "payments", "shop", "scheduling", "decklists", "judging", "weekends", "online")
]

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"} for name in ("MinimumLength", "CommonPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "/"
SESSION_COOKIE_AGE = 90 * 24 * 3600
ACCOUNT_ADAPTER = "notifications.account_adapter.AccountAdapter"
ACCOUNT_SIGNUP_FORM_CLASS = "accounts.forms.SignupNameForm"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_SERVER else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = ""
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = True
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
_keys = {} if DEMO else {name: env.key_pair(f"RONDE_{name.upper()}") for name in ("discord", "google")}
SOCIALACCOUNT_PROVIDERS = {name: {"APP": keys} for name, keys in _keys.items() if keys}
SOCIALACCOUNT_ADAPTER = "identities.adapter.ProviderAdapter"
# The form asks for the name to show on pairings.
SOCIALACCOUNT_AUTO_SIGNUP = False
# A matching address proves nothing here, since Ronde's own may be unverified.
SOCIALACCOUNT_EMAIL_AUTHENTICATION = False
SOCIALACCOUNT_STORE_TOKENS = False
MFA_ADAPTER = "accounts.mfa.MfaAdapter"
MFA_TOTP_ISSUER = "Ronde"
MFA_TOTP_TOLERANCE = 1
# A site without a mail server cannot verify addresses.
MFA_ALLOW_UNVERIFIED_EMAIL = not MAIL_SERVER
# A whole hall shares one address, so limits by address are wide and limits by account are tight.
ACCOUNT_RATE_LIMITS = {
    "signup": "120/m/ip",
    "login": "600/m/ip",
    "login_failed": "100/m/ip,5/5m/key",
    "reset_password": "60/m/ip,3/10m/key",
}

# Requests a minute, by account and by address.
API_RATE: int = env.number("RONDE_API_RATE", default=3000)
API_ANONYMOUS_RATE: int = env.number("RONDE_API_ANONYMOUS_RATE", default=1200)
# Networks that webhooks may reach besides the public internet, such as 192.168.1.0/24.
WEBHOOK_NETWORKS = env.networks("RONDE_WEBHOOK_NETWORKS")
# For the requests that `CorsForPublicReads` admits. Without Authorization, a browser cannot send a token.
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD"]
CORS_ALLOW_HEADERS = ["accept", "accept-language", "content-type"]
CORS_EXPOSE_HEADERS = ["Retry-After"]
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.requests.TokenAuthentication"],
    "DEFAULT_PARSER_CLASSES": ["web.api.parsing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["web.throttle.ApiThrottle"],
    "EXCEPTION_HANDLER": "web.api.errors.exception_handler",
    "NUM_PROXIES": PROXIES,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Ronde",
    "VERSION": "1",
    "DESCRIPTION": "Events, players, rounds, results, decklists and judging. Public reads need no token.",
    "APPEND_COMPONENTS": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    # Choices stay where they are used: many different fields are called "status".
    "POSTPROCESSING_HOOKS": [],
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [BASE_DIR / "ronde" / "locale"]
FORMAT_MODULE_PATH = "ronde.formats"
TIME_ZONE = "UTC"
USE_TZ = True

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {"()": "ronde.log_format.JsonFormatter"},
    },
    "handlers": {
        "console": {
            "class": "logging.StreamHandler",
            "formatter": env.choice("RONDE_LOG_FORMAT", "plain", ["plain", "json"]),
            "filters": [name_the_route],
        }
    },
    "root": {"handlers": ["console"], "level": env.log_level("RONDE_LOG_LEVEL", default="WARNING")},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # Below this level they name each address that they call, and a push address is a secret.
        **{client: {"level": "WARNING"} for client in ("httpx", "httpcore", "urllib3")},
        # The servers' own lines take the same format.
        **{server: {"handlers": [], "propagate": True, "level": "WARNING"} for server in ("uvicorn", "_granian")},
    },
}
