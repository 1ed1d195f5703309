"""What browsers tell wrongly, or only in part, of a web page."""
