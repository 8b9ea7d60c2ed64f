"""What every other package stands on: files, locks, ids, config, schemas, git and processes."""
