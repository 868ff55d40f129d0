"""The costs that descent runs on."""
