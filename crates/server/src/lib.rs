//! Precedent's HTTP API, pages, hooks and MCP server.
