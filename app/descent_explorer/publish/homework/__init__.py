"""A lesson's questions with different numbers for each student: a Moodle bank, sheets, and their key."""
