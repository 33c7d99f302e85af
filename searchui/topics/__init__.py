"""A collection's topics: found once, extended by each load, and corrected by staff.

`stage` stores a `grouping`, `replay` lays the staff's `edits` over it, and `reading` gives the
resulting `tree` to pages, the API and commands.
"""
