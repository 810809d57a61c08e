"""The one adapter to DVC. Only these modules know its commands, its messages and its files."""
