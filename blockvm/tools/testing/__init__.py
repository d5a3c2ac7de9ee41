"""Runs test scripts. `suite` finds a file's tests, `trial` plays one, and `requests` serves stdlib/testing.blk."""
