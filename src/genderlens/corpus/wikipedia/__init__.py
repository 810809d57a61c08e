"""Wikipedia: its XML and CirrusSearch dumps, and the prose in its markup."""
