"""A GTK 2 window whose one button ends the program. GTK 2 has no bindings for this Python."""

from ctypes import CDLL, c_void_p

gtk, gobject = CDLL("libgtk-x11-2.0.so.0"), CDLL("libgobject-2.0.so.0")
gtk.gtk_window_new.restype = gtk.gtk_button_new_with_label.restype = c_void_p
gtk.gtk_init(None, None)
window = c_void_p(gtk.gtk_window_new(0))
button = c_void_p(gtk.gtk_button_new_with_label(b"Finish"))
gobject.g_signal_connect_data(button, b"clicked", gtk.gtk_main_quit, None, None, 0)
gtk.gtk_container_add(window, button)
gtk.gtk_widget_show_all(window)
gtk.gtk_main()
open("finished", "x").close()
