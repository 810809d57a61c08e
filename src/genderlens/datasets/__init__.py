"""The catalogue of public datasets, and how they are downloaded, converted and verified."""
