"""The mathematics, on NumPy arrays. It knows nothing of requests, wording or HTTP."""
