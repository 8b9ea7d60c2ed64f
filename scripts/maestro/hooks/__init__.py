"""What mst does when Claude Code reports an event. `idle` rules most of them out."""
