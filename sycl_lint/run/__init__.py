"""One run: takes a request through settings, discovery, analysis and the report."""
