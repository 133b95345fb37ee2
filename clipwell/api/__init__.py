"""What every endpoint shares: JSON, the error format, paging and schema helpers."""
