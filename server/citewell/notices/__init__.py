"""What needs an owner's attention now."""
