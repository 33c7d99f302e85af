"""How inner loops are compiled."""

from numba import njit

# NumPy's error model never raises, which lets the compiler drop most reference counting.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath=True)
