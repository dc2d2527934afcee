"""Errors that reach the user as one message and an exit status, without a traceback."""

import difflib
from collections.abc import Iterable


class BenchError(Exception):
    """A run or command failed."""

    exit_status = 1


class InputError(BenchError):
    """Bad input or usage."""

    exit_status = 2


class Unsuitable(InputError):
    """A pairing that makes no sense. A sweep skips it."""


class DataUnavailable(BenchError):
    """Public data cannot be had. The message says which, and how to get it."""


class MissingExtra(InputError):
    """An optional dependency is not installed."""

    def __init__(self, what: str, extra: str) -> None:
        super().__init__(what, extra)

    def __str__(self) -> str:
        what, extra = self.args
        python = " (on Python 3.11)" if extra == "deep" else ""
        return (
            f"{what} needs the '{extra}' extra. "
            f'In the qspr-bench checkout, run: pip install ".[{extra}]"{python}'
        )


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    choices = sorted(known)
    near = difflib.get_close_matches(name, choices)
    hint = f"Did you mean {' or '.join(near)}?" if near else f"Choose from: {', '.join(choices)}."
    return InputError(f"There is no {kind} named {name!r}. {hint if choices else ''}".strip())
