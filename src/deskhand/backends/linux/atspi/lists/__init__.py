"""Tables, long lists and spreadsheets, which are read only as far as they show."""
