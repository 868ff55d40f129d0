"""Typed functions of one or two variables: parsed, differentiated exactly, and never run as code."""

from descent_explorer.engine.objectives.formula.formula import Formula

__all__ = ["Formula"]
