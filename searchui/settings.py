"""Django's settings, from the environment variables in docs/settings.md."""

import os
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF
from django.utils.functional import SimpleLazyObject
from django.utils.module_loading import import_string

from searchui import environment

# Searches and jobs already run side by side. BLAS threads that spin while they wait for a busy
# core make each of them several times slower. NumPy reads this when it is first imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

DATA_DIR = environment.data_folder()
environment.keep_caches_writable(DATA_DIR)
DEBUG = bool(environment.number("TERMGROVE_DEBUG", 0))
RATE_LIMIT = environment.number("TERMGROVE_RATE_LIMIT", 1200)
MODEL = environment.text("TERMGROVE_MODEL")  # of new English collections; blank for the default
THREADS_A_PROCESS = 6
COSTLY_REQUESTS_A_PROCESS = THREADS_A_PROCESS // 2

# Where the site is reached

BIND_HOST = environment.text("TERMGROVE_HOST", "127.0.0.1")
PROXIES = environment.number("TERMGROVE_PROXIES", 0)
_url = environment.url("TERMGROVE_URL")
PUBLIC_URL = _url.geturl()
LOCAL_ONLY = environment.is_loopback(BIND_HOST) and not PUBLIC_URL and not PROXIES

# A loopback site refuses other names, so that no web page can reach it by rebinding its own.
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", BIND_HOST]
if _url.hostname:
    ALLOWED_HOSTS.append(_url.hostname)
    CSRF_TRUSTED_ORIGINS = [f"{_url.scheme}://{_url.netloc}"]
elif not environment.is_loopback(BIND_HOST):
    ALLOWED_HOSTS = ["*"]
FORCE_SCRIPT_NAME = _url.path or None
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "termgrove-session", "termgrove-csrf"
SESSION_COOKIE_PATH = CSRF_COOKIE_PATH = f"{_url.path}/"
if PROXIES:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
if _url.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["(^|/)healthz$"]  # probes skip the proxy; a prefix may come first
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # HSTS for subdomains and preloading bind hosts that this site does not own.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Storage

OPENSEARCH_URL = environment.opensearch_url()
OPENSEARCH_PREFIX = environment.index_prefix()
_given_key = environment.text("TERMGROVE_SECRET_KEY")
_cache_options = {"TIMEOUT": 24 * 3600, "OPTIONS": {"MAX_ENTRIES": 600}}
SECRET_KEY: Any
DATABASES: dict[str, Any]
if _postgresql := environment.postgresql():
    SECRET_KEY = SimpleLazyObject(
        lambda: import_string("searchui.operations.postgresql.secret.shared_key")(_given_key)
    )
    DATABASES = {"default": _postgresql}
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.db.DatabaseCache",
            "LOCATION": "searchui_cache",
            **_cache_options,
        }
    }
else:
    SECRET_KEY = _given_key or environment.stored_secret_key(DATA_DIR)
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "termgrove.sqlite3",
            # WAL lets searches read during a load. IMMEDIATE makes writers queue, not fail.
            "OPTIONS": {
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA journal_size_limit=67108864; "
                    "PRAGMA secure_delete=ON"
                ),
                "transaction_mode": "IMMEDIATE",
                "timeout": 60,
            },
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "searchui.operations.file_cache.FileCache",
            "LOCATION": DATA_DIR / "cache",
            **_cache_options,
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TIME_ZONE = "UTC"
USE_I18N = False

# The site

INSTALLED_APPS = [
    "searchui",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "searchui.middleware.CallerLimitsMiddleware",
    "searchui.middleware.FileLimitMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "searchui.middleware.PlainErrorsMiddleware",
    "axes.middleware.AxesMiddleware",
]
JOB_MODULES = [
    "searchui.derived.stages",
    "searchui.loading.job",
    "searchui.sources.outside.keeping",
]
ROOT_URLCONF = "searchui.urls"
DATA_UPLOAD_MAX_MEMORY_SIZE = 32_000_000  # files do not count
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000  # a preview has a field for each column

# A wheel holds templates and static files inside the package; a checkout, beside it.
_package = Path(__file__).parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_assets / "templates" / "panels"],
        "OPTIONS": {"environment": "searchui.views.panels.environment"},
    },
]
STATIC_URL = f"{_url.path}/static/"
# Ninja is no installed app: importing it would add a third to every command's start-up.
_ninja = Path(str(getattr(find_spec("ninja"), "origin", ""))).parent
STATICFILES_DIRS = [_assets / "static", _ninja / "static"]
WHITENOISE_USE_FINDERS = True

# Signing in

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 24 * 3600
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{check}Validator"}
    for check in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# Name and address together: either alone lets one person lock out others.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_CLIENT_IP_CALLABLE = "searchui.accounts.access.client_network"
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "filters": {
        "not_503": {
            "()": "django.utils.log.CallbackFilter",
            "callback": lambda record: getattr(record, "status_code", None) != 503,
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "searchui": {"level": "INFO"},
        "django": {"handlers": [], "level": "WARNING"},
        # It quotes the paths of refused requests, which may hold a token. Outages log their cause.
        "django.request": {"level": "ERROR", "filters": ["not_503"]},
        # It logs a traceback for each failure, of which we log a line.
        "opensearch": {"level": "CRITICAL"},
    },
}
