"""All that a pop-up dictionary needs: what a sense means, and what may stand at any place of a text."""
