"""Training. Only commands and workers import this, never a web process."""
