"""An experiment, run and judged: its fate, its findings and their cures."""
