"""The HTTP server: the same answers as gRPC, for browsers, curl and data tools."""
