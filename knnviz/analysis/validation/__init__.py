"""Cross-validation: splits, searches, scores and what they say."""
