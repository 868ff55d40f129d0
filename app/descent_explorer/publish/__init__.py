"""What a teacher hands out with no server: the static site, and homework."""
