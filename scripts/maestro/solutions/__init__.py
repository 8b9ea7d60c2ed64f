"""What a team has learnt from its bugs: scrubbed, kept as Markdown, and found again."""
