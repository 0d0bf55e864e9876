"""What an owner learns from conversations, and tells other systems."""
