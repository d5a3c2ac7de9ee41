"""The language server. Only `protocol` knows the Language Server Protocol's positions; the rest count characters."""
