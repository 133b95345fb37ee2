class Diverged(Exception):
    """Training has made numbers that are not finite."""
