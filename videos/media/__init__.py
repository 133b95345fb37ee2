"""Reads and writes the bytes of films and pictures. Knows nothing of the database."""
