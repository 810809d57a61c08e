"""The gender study's steps. Each imports its libraries when it runs, since every stage loads all of them."""
