"""What the operating system is asked: files, git repositories, and whose shell this is."""
