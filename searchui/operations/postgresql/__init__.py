"""The database of sites that span machines. It needs the `scale` extra."""
