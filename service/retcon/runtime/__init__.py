"""Processes and files: the private store, the HTTP server, the workers, and the supervisor that keeps them up."""
