"""What can be said of a network's training, where no minimum is known."""
