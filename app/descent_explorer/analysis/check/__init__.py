"""Whether a student's own program is right."""
