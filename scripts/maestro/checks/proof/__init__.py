"""Record a failure, and later show that it is gone because of a change to the code."""
