"""Requests in, answers or refusals out. It knows nothing of HTTP."""
