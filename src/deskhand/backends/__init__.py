"""What differs between platforms, behind the protocols of `seam`."""
