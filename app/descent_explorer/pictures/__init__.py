"""What there is to draw of a cost: level curves, surfaces and maps."""
