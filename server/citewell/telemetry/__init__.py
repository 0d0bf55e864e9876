"""What a process tells its operator. None of it holds a credential or a visitor's words."""
