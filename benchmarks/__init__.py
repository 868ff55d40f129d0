"""The product beside its peers. Run `python3 benchmarks/run.py`; docs/performance.md gives the method."""
