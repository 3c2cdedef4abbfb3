"""The experiments of Yatabe and Sasaki (2019), on any labelled words and unlabelled genres."""
