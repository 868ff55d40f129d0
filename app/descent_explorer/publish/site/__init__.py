"""The explorer as static files, with the package itself running in the browser."""
