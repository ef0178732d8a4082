"""Publish a lab's GPU tutorials from an inventory of its pool, and run them."""
