"""The stated limits. Input past one is refused before memory is taken."""

MAX_ITEMS = 10_000
MAX_UPLOAD_BYTES = 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
