"""The stated limits. Input past one is refused before memory is taken."""

MAX_ITEMS = 10_000  # In one matrix of distances.
MAX_CATALOGUE = 250_000  # Items in a table that a measure is fitted on.
MAX_DENSE_CONTEXT = 2_000  # Items that a method which needs every pair takes in unasked.
MAX_UPLOAD_BYTES = 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
