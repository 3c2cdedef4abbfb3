"""Big runs: workers, the journal and Ray."""
