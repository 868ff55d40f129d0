"""One module for each table of docs/performance.md. Its `measure()` gives the rows."""
