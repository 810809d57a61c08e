"""Co-occurrence counts by period, from texts or n-grams."""
