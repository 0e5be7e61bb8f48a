"""The OpenAPI document, generated from the routes and from the types that check their requests."""
