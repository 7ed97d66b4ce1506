"""The built-in drivers. None moves a machine before `start`."""
