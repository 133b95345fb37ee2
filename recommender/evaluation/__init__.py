"""Compares back ends and the whole feed offline. It changes nothing on the site."""
