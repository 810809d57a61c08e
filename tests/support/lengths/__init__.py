"""A toy third study, which the tests install as a package of its own: how long were the words of each year?"""
