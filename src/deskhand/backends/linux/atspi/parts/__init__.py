"""The seam's parts over AT-SPI, a module each."""
