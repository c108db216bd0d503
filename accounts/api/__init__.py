"""How an API request is authenticated, and the endpoints for people and organisations."""
