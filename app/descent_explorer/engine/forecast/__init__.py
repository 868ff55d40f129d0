"""The fate of the endless run: by a theorem where there is one, else by running on until the fate shows."""
