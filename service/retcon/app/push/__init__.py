"""Telling others what happens in an encounter, as it happens: event streams and webhooks."""
