"""The Python library: `explore`, its results, and the API's operations as functions."""
