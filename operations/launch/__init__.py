"""Starts a site, or one command, together with the services that it needs."""
