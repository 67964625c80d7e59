"""The SQLite ledger. No SQL of dshmem's own is anywhere else."""
