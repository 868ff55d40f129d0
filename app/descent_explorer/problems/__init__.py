"""What can be descended: one module for each kind of problem."""
