"""The base of the REST API, and the endpoints for people, organisations and webhooks."""
