"""The building blocks for skills that users write. They keep Gran Maestro's interface."""
