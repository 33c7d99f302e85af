"""The real settings, pointed at a scratch folder, or at the servers of `make test-scale`."""

import atexit
import os
import shutil
import tempfile

os.environ["TERMGROVE_DATA"] = tempfile.mkdtemp(prefix="termgrove-tests-")
atexit.register(shutil.rmtree, os.environ["TERMGROVE_DATA"], ignore_errors=True)
os.environ["TERMGROVE_MODEL"] = "none"  # tests that want the model say so
# The developer's own variables may name a real site's stores.
for name in ("DATABASE_URL", "OPENSEARCH_URL"):
    os.environ[name] = os.environ.get(f"TEST_{name}", "")

from searchui.settings import *  # noqa: E402, F403
from searchui.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, as in production, so that threads get connections of their own.
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
SECRET_KEY = "for tests, some of which may not use the database"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_LIMIT = 0  # the whole suite is one caller
COSTLY_REQUESTS_A_PROCESS = 1000  # the test client never ends a stream that is not read
