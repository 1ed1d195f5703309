"""Rows that look alike, and a menu, with no accessibility tree. Usage: orders_tk.py STATE_FILE"""

import sys
import tkinter as tk

from account import Account

state = Account(sys.argv[1], deleted=[])
window = tk.Tk()
window.title("Orders")
window.option_add("*Font", ("DejaVu Sans", 12))
bar = tk.Menu(window)
window.config(menu=bar)
for title in ("File", "Edit", "View"):
    menu = tk.Menu(bar, tearoff=False)
    menu.add_command(label="Export", command=lambda title=title: state.report(chosen=title))
    # So that it is longer than the window.
    for _ in range(12):
        menu.add_command(label="")
    bar.add_cascade(label=title, menu=menu)


def delete(row, name):
    row.destroy()
    state.report(deleted=[*state["deleted"], name])


for name in ("Apples", "Pears", "Plums"):
    row = tk.Frame(window)
    row.pack(padx=20, pady=8)
    tk.Label(row, text=name, width=16).pack(side="left")
    tk.Button(row, text="Delete", command=lambda it=(row, name): delete(*it)).pack(side="left")
window.after_idle(lambda: state.report(ready=True))
state.answer_barriers(window.after)
window.mainloop()
