"""Messages for a person at a terminal."""

import errno
import logging


def log_to_stderr() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("bench").setLevel(logging.INFO)


def describe_os_error(error: OSError) -> str:
    where = f": {error.filename}" if error.filename else ""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return f"The disk is full{where}. Free some space and repeat the command."
    return f"{error.strerror or error}{where}"
