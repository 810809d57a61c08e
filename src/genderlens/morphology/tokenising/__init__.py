"""The parts of the tokeniser: a compiled scanner, and what is learned of marks and clitics."""
