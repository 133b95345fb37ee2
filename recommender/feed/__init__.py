"""Builds one page of a viewer's feed."""
