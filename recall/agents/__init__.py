"""The entrances for agents: hooks, and MCP over standard streams or HTTP."""
