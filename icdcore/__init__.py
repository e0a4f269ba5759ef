"""Which items in basket, 0/1 or categorical data are alike."""

import lazy_loader

# The names in `__init__.pyi` load on first use, so that `icd --help` imports neither NumPy nor Numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
