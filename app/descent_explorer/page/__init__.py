"""The page's HTML and files, whoever serves them."""
