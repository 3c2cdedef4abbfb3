"""Co-occurrence counts, association, similarity and word vectors. Nothing here knows spaCy."""
