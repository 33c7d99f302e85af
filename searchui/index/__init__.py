"""Full-text search: a query language and ranking that are the same on every engine.

Documents go `batch` -> `Writer`. A query goes `syntax` -> `planning` -> `tree` -> `Engine`, led
by `searching`. `engine` is all that an engine has to provide.
"""
