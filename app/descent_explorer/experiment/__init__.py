"""From a request to its answer: problems, runs, findings and their wording."""
