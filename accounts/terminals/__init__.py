"""Shared screens: pairing them, their credentials, and what their owners can do with them."""
