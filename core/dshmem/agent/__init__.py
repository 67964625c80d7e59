"""Connects agents to memory: the dsh bridge and its installer, and MCP."""
