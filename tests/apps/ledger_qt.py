"""A window that hides rows, columns and a dock. Usage: ledger_qt.py STATE_FILE ROWS"""

import sys

from account import Account
from PyQt6 import QtWidgets as W
from PyQt6.QtCore import QDate, Qt, QTimer

state, ROWS = Account(sys.argv[1]), int(sys.argv[2])


def table():
    """Its cells hold their own places. Column A is hidden, and of the rows all but every 100th."""
    view = W.QTableWidget(ROWS, 7, accessibleName="Entries", maximumWidth=330)
    view.setHorizontalHeaderLabels(list("ABCDEFG"))
    for row in range(ROWS):
        view.setRowHidden(row, row % 100 != 1)
        for column, letter in enumerate("ABCDEFG"):
            view.setItem(row, column, W.QTableWidgetItem(f"{letter}{row}"))
    view.hideColumn(0)
    view.itemChanged.connect(lambda it: state.report(edited=[it.row(), it.column()]))
    return view


def dock(name):
    result = W.QDockWidget(name)
    result.setWidget(W.QPushButton(f"In {name}"))
    window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, result)
    return result


app = W.QApplication(["ledger"])
window, content = W.QMainWindow(windowTitle="Ledger"), W.QWidget()
empty = W.QTreeWidget(maximumHeight=60)
empty.setHeaderLabels(["Name", "Size"])
due = W.QDateEdit(QDate(2030, 1, 31), accessibleName="Due", displayFormat="d MMM yyyy")
due.dateChanged.connect(lambda date: state.report(due=date.toString(Qt.DateFormat.ISODate)))
payee, book = W.QLineEdit(accessibleName="Payee"), W.QPushButton("Book")
payee.editingFinished.connect(lambda: state.state.update(payee=payee.text()))
book.clicked.connect(lambda: state.report(booked=state.state.get("payee")))
layout = W.QVBoxLayout(content)
for widget in (table(), empty, due, payee, book, W.QLabel("Last")):
    layout.addWidget(widget)
window.setCentralWidget(content)
window.tabifyDockWidget(dock("Plot"), dock("Log"))
window.resize(600, 700)
window.show()
QTimer.singleShot(0, lambda: state.report(ready=True))
state.answer_barriers(QTimer.singleShot)
app.exec()
