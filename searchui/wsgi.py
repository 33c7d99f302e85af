"""The WSGI application. `termgrove serve` runs it, and so can any other WSGI server."""

import os

os.environ["DJANGO_SETTINGS_MODULE"] = "searchui.settings"
# Requests already run side by side, and a search's matrices are too small to share out.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from django.core.wsgi import get_wsgi_application

application = get_wsgi_application()

from searchui.services import readiness  # noqa: E402

readiness.start_warming()
