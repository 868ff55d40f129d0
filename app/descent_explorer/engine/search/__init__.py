"""From any point to the stationary point near it: by Newton's method, or by signs at a kink; and then its kind."""
