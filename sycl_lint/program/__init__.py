"""What the checks read about a unit, and the results that go on to the report."""
