"""Readers of the formats that tools report in, whatever the language."""
