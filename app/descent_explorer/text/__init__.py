"""Catalogues of messages, and the reading and writing of numbers."""
