"""Text, tables and documents."""
