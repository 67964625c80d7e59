"""The programs that memory is served to: dsh, and any MCP client."""
