"""The terminal UI of dshmem."""
