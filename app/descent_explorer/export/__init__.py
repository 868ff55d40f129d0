"""A run in a form that leaves the explorer."""
