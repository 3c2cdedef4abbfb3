"""From texts to answers: parse, find, rank."""
