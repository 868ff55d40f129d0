"""Questions answered by a Python function. It runs in the student's browser: only what it returned comes here."""
