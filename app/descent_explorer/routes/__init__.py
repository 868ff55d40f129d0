"""The API's routes, free of HTTP. The server and the static site both answer from this one table."""
