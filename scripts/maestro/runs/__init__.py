"""The run engine: a workflow says which tasks it needs, and this gets them answered.

`workflow` and `tasks` are what a workflow is written in; `flow` replays it; `engine` changes runs;
`supervisor` does the tasks that need a process; `driver` and `steps` tell the lead what is next.
"""
