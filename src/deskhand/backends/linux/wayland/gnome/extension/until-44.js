const {Clutter, Gio, GLib, Meta, Shell, St} = imports.gi;
const Main = imports.ui.main;
const Keyboard = imports.ui.status.keyboard;

function init() {
    return new Service();
}
