"""The text of fields, documents and terminals."""
