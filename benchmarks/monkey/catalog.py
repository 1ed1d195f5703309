"""The apps, and how each is started. The files that they open are made by `home.py`."""

import shlex
from typing import NamedTuple


class App(NamedTuple):
    name: str
    toolkit: str
    kind: str
    command: str
    # Debian's packages, where they are not just the name.
    packages: str = ""

    @property
    def argv(self):
        return shlex.split(self.command)

    @property
    def needs(self):
        return (self.packages or self.name).split()


_OFFICE = "soffice --norestore --nologo"
_UNO = "libreoffice-gtk3 python3-uno"
_CHROMIUM = (
    "chromium --force-renderer-accessibility --disable-gpu --no-first-run --password-store=basic "
    # Its own sandbox cannot be made inside ours.
    "--no-sandbox --test-type --disable-background-networking --disable-component-update "
    "--allow-browser-signin=false --user-data-dir=.chromium"
)
_GAIL = "libgail-common libatk-adaptor"

APPS = {
    it.name: it
    for it in (
        App("sylpheed", "GTK 2", "mail", "sylpheed", f"sylpheed {_GAIL}"),
        App("gpicview", "GTK 2", "graphics", "gpicview picture.png", f"gpicview {_GAIL}"),
        App("pcmanfm", "GTK 2", "files", "pcmanfm Documents", f"pcmanfm {_GAIL}"),
        App("lxappearance", "GTK 2", "settings", "lxappearance", f"lxappearance {_GAIL}"),
        App("gimp", "GTK 2", "graphics", "gimp --no-splash picture.png", f"gimp {_GAIL}"),
        App("claws-mail", "GTK 3", "mail", "claws-mail"),
        App("dia", "GTK 2", "graphics", "dia --nosplash", f"dia {_GAIL}"),
        App("cherrytree", "GTK 3", "editor", "cherrytree"),
        App("planner", "GTK 3", "office", "planner"),
        App("glade", "GTK 3", "tool", "glade"),
        App("shotwell", "GTK 3", "graphics", "shotwell picture.png"),
        App("rhythmbox", "GTK 3", "media", "rhythmbox"),
        App("caja", "GTK 3", "files", "caja --no-desktop Documents"),
        App("mousepad", "GTK 3", "editor", "mousepad notes.txt"),
        App("gedit", "GTK 3", "editor", "gedit --standalone notes.txt"),
        App("pluma", "GTK 3", "editor", "pluma notes.txt"),
        App("geany", "GTK 3", "editor", "geany sums.py"),
        App("meld", "GTK 3", "editor", "meld notes.txt Documents/draft.txt"),
        App("thunar", "GTK 3", "files", "thunar Documents"),
        App("file-roller", "GTK 3", "files", "file-roller papers.zip"),
        App("xarchiver", "GTK 3", "files", "xarchiver papers.zip", "xarchiver unzip"),
        App("evince", "GTK 3", "viewer", "evince paper.pdf"),
        App("eog", "GTK 3", "graphics", "eog picture.png"),
        App("inkscape", "GTK 3", "graphics", "inkscape drawing.svg"),
        App("xournalpp", "GTK 3", "graphics", "xournalpp"),
        App("abiword", "GTK 3", "office", "abiword notes.txt"),
        App("gnumeric", "GTK 3", "office", "gnumeric Documents/Taxes/receipts.csv"),
        App("atril", "GTK 3", "viewer", "atril paper.pdf"),
        App("dconf-editor", "GTK 3", "settings", "dconf-editor"),
        App("galculator", "GTK 3", "tool", "galculator"),
        App("homebank", "GTK 3", "office", "homebank /usr/share/homebank/datas/example.xhb"),
        App("transmission", "GTK 3", "tool", "transmission-gtk", "transmission-gtk"),
        App("xfce4-terminal", "GTK 3", "terminal", "xfce4-terminal --disable-server"),
        App("xfce4-appearance", "GTK 3", "settings", "xfce4-appearance-settings", "xfce4-settings"),
        App("gnome-text-editor", "GTK 4", "editor", "gnome-text-editor --standalone notes.txt"),
        App("gnome-calculator", "GTK 4", "tool", "gnome-calculator"),
        App("gnome-clocks", "GTK 4", "tool", "gnome-clocks"),
        App("gnome-calendar", "GTK 4", "office", "gnome-calendar"),
        App("baobab", "GTK 4", "files", "baobab Documents"),
        App("gnome-font-viewer", "GTK 4", "viewer", "gnome-font-viewer"),
        App("nautilus", "GTK 4", "files", "nautilus Documents"),
        App("texstudio", "Qt 5", "editor", "texstudio notes.txt"),
        App("scribus", "Qt 5", "graphics", "scribus --no-splash"),
        App("speedcrunch", "Qt 5", "tool", "speedcrunch"),
        App("lyx", "Qt 5", "office", "lyx"),
        App("juffed", "Qt 5", "editor", "juffed notes.txt"),
        App("featherpad", "Qt 5", "editor", "featherpad --standalone notes.txt"),
        App("pcmanfm-qt", "Qt 5", "files", "pcmanfm-qt Documents"),
        App(
            "qpdfview",
            "Qt 5",
            "viewer",
            "qpdfview paper.pdf",
            "qpdfview qpdfview-pdf-poppler-plugin",
        ),
        App("keepassxc", "Qt 5", "tool", "keepassxc"),
        App("sqlitebrowser", "Qt 5", "tool", "sqlitebrowser stock.db"),
        App("vlc", "Qt 5", "media", "vlc --no-qt-privacy-ask tone.wav", "vlc vlc-plugin-qt"),
        App("audacious", "GTK 2", "media", "audacious --enqueue tone.wav", f"audacious {_GAIL}"),
        App("qterminal", "Qt 5", "terminal", "qterminal"),
        App("qt6ct", "Qt 6", "settings", "qt6ct"),
        App("qbittorrent", "Qt 5", "tool", "qbittorrent"),
        App("kate", "KDE", "editor", "kate --block notes.txt"),
        App("dolphin", "KDE", "files", "dolphin Documents"),
        App("okular", "KDE", "viewer", "okular paper.pdf"),
        App("kolourpaint", "KDE", "graphics", "kolourpaint picture.png"),
        App("tellico", "KDE", "office", "tellico"),
        App("krusader", "KDE", "files", "krusader"),
        App("kcalc", "KDE", "tool", "kcalc"),
        App("ark", "KDE", "files", "ark papers.zip", "ark unzip"),
        App("gwenview", "KDE", "graphics", "gwenview picture.png"),
        App("konsole", "KDE", "terminal", "konsole --nofork"),
        App("filezilla", "wxWidgets", "tool", "filezilla"),
        App("audacity", "wxWidgets", "media", "audacity tone.wav"),
        App("poedit", "wxWidgets", "editor", "poedit words.po"),
        App(
            "jedit",
            "Swing",
            "editor",
            "jedit -nosplash -noserver notes.txt",
            "jedit libatk-wrapper-java-jni",
        ),
        App(
            "writer",
            "LibreOffice",
            "office",
            f"{_OFFICE} report.fodt",
            f"libreoffice-writer {_UNO}",
        ),
        App("calc", "LibreOffice", "office", f"{_OFFICE} ledger.fods", f"libreoffice-calc {_UNO}"),
        App(
            "impress",
            "LibreOffice",
            "office",
            f"{_OFFICE} deck.fodp",
            f"libreoffice-impress {_UNO}",
        ),
        App("draw", "LibreOffice", "graphics", f"{_OFFICE} --draw", f"libreoffice-draw {_UNO}"),
        App(
            "thunderbird", "Gecko", "mail", "thunderbird --no-remote --profile .thunderbird-profile"
        ),
        App(
            "firefox",
            "Gecko",
            "browser",
            "firefox-esr --no-remote --profile .firefox-profile page.html",
            "firefox-esr",
        ),
        App("chromium", "Chromium", "browser", f"{_CHROMIUM} page.html"),
        App(
            "chromium-devtools",
            "Chromium",
            "browser",
            f"{_CHROMIUM} --remote-debugging-port=0 page.html",
            "chromium",
        ),
        App("falkon", "QtWebEngine", "browser", "falkon page.html"),
    )
}

# What a desktop with accessibility turned on gives its apps.
ENVIRONMENT = {
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "GTK_MODULES": "gail:atk-bridge",
    "JAVA_TOOL_OPTIONS": "-Duser.home=. -Xbootclasspath/a:/usr/share/java/java-atk-wrapper.jar "
    "-Djavax.accessibility.assistive_technologies=org.GNOME.Accessibility.AtkWrapper",
    "QTWEBENGINE_ENABLE_LINUX_ACCESSIBILITY": "1",
    "QTWEBENGINE_DISABLE_SANDBOX": "1",
    "QTWEBENGINE_CHROMIUM_FLAGS": "--disable-gpu",
    "BROWSER": "true",
    "SHELL": "/bin/sh",
}
