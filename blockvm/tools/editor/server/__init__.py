"""The language server. Only `protocol` and `addresses` know the protocol's positions; the rest count characters."""
