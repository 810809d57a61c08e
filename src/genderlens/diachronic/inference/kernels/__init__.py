"""The innermost compiled code of a fit on the CPU: its sums, their logistic terms, and its normal numbers."""
