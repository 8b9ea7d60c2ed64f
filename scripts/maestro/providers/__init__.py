"""The programs that answer tasks: Claude Code, Codex, Gemini CLI and configured commands."""
