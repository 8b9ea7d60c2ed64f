"""Get from any `python3` to one that has mst's dependencies. Standard library only; runs on 3.9."""
