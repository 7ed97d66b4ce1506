"""All that needs NumPy, which is slow to import: import these modules only on first use.

They take and give plain values, and know nothing of solvers or solutions.
"""
