"""The real settings, pointed at a scratch folder."""

import atexit
import os
import shutil
import tempfile

os.environ["TERMGROVE_DATA"] = tempfile.mkdtemp(prefix="termgrove-tests-")
atexit.register(shutil.rmtree, os.environ["TERMGROVE_DATA"], ignore_errors=True)

from searchui.settings import *  # noqa: E402, F403
from searchui.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, as in production, so that threads get connections of their own.
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RATE_LIMIT = 0  # the whole suite is one caller
