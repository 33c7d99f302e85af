"""Errors whose message is written for the user. Pages, the API and commands all show them."""


class UserError(Exception):
    """The request cannot be met as it was put."""

    status = 400


class Unavailable(UserError):  # noqa: N818
    """Nothing is wrong with the request, and the same one should work later."""

    status = 503
