"""An app that lives in the tray. Usage: tray_qt.py STATE_FILE"""

import sys

from account import Account
from PyQt6.QtWidgets import QApplication, QLineEdit, QMenu, QStyle, QSystemTrayIcon

state = Account(sys.argv[1])
app = QApplication(["courier"])
app.setQuitOnLastWindowClosed(False)
window = QLineEdit(windowTitle="Courier")
menu = QMenu()
paused = menu.addAction("&Pause")
paused.setCheckable(True)
paused.toggled.connect(lambda on: state.report(paused=on))
menu.addMenu("Status").addAction("Away", lambda: state.report(status="away"))
menu.addAction("Upgrade", lambda: state.report(upgraded=True)).setEnabled(False)
menu.addSeparator()
menu.addAction("Quit", app.quit)
icon = QSystemTrayIcon(app.style().standardIcon(QStyle.StandardPixmap.SP_DriveNetIcon))
icon.setToolTip("All synced")
icon.setContextMenu(menu)
icon.activated.connect(lambda _: window.setVisible(not window.isVisible()))
icon.show()
app.exec()
