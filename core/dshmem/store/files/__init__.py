"""The lock, the journal, the queue and the watcher."""
