"""The built-in drivers. None touches a machine before `start`."""
