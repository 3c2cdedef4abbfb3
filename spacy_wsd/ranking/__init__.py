"""Which sense an occurrence has."""
