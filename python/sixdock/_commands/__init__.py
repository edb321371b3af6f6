"""The commands. Each has a module with a `main`, which `sixdock_launch` calls."""
