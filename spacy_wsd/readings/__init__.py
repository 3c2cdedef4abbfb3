"""How a mention is read aloud where it stands, and which kana belong to which kanji."""
