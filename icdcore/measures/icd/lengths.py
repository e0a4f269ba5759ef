"""How long each item's profile is in Balanced ICD. A short profile is close to nothing."""

import numpy as np

from icdcore.common.arrays import Floats, Ints
from icdcore.compiled.threads import parallel_bands

RARE_ROWS = 3
# At 1, every item would have an equally near neighbour, and no pair would stand out as the closest.
CROWD_DISCOUNT = 0.9
# The discount halves at this many items. Among a handful there are no hubs, and it would only blur.
_FEW_ITEMS = 20
# A crowd is the 12-norm of an item's similarities: mostly the largest, more if several are near it.
_NORM = 12
_LEAST_CROWD = 0.45
# Lower cosines add nothing to a crowd, and their powers would be denormal numbers, which are slow.
_LEAST_COSINE = 0.1
_ROUNDS = 8
# Keeps every distance clear of 0, where the square root would magnify rounding.
_LONGEST = 0.999


def evidence(accompanied: Floats, counts: Ints) -> Floats:
    """From 0 to 1, by the number of rows in which an item has company.

    In a table of a dozen rows every item is in few, so there "rare" is a tenth of the usual count.
    """
    usual = np.average(counts, weights=counts)
    return np.asarray(accompanied**2 / (accompanied**2 + min(RARE_ROWS, usual / 10) ** 2))


def profile_lengths(cosines: Floats, trust: Floats) -> Floats:
    """`trust`, discounted for hubs: items that are near to many, and so would be on every list.

    The discounts depend on one another, as in Sinkhorn's scaling: an item that has found its own close
    match is discounted, and then crowds the others less.
    """
    powers = np.empty_like(cosines)

    def fill(band: slice) -> None:
        np.power(np.maximum(cosines[band], _LEAST_COSINE), _NORM, out=powers[band])

    parallel_bands(fill, len(cosines))
    np.fill_diagonal(powers, 0)
    discount = CROWD_DISCOUNT / (1 + (_FEW_ITEMS / len(cosines)) ** 2)
    scales = np.ones(len(cosines))
    for _ in range(_ROUNDS):
        presence = ((trust * scales) ** _NORM).astype(powers.dtype)
        crowds = (powers @ presence + _LEAST_CROWD**_NORM) ** (1 / _NORM)
        # Half steps, because whole ones overshoot and swing.
        scales = np.sqrt(scales / crowds**discount)
    lengths = trust * scales
    return np.asarray(lengths * (_LONGEST / (lengths.max() or 1)), cosines.dtype)
