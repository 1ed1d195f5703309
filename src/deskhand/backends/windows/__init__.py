"""Windows, through ctypes. It has run under Wine, and not on the real system."""
