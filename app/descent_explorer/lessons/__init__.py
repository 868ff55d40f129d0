"""Lessons: data files whose figures and answers the engine computes, and the marking of their exercises."""
