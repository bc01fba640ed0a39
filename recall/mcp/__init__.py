"""The memory as an MCP server, on standard streams or HTTP."""
