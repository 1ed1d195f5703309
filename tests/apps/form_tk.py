"""A window that publishes no accessibility tree. Usage: form_tk.py STATE_FILE ROWS"""

import sys
import tkinter as tk

from account import Account

STATE_FILE = sys.argv[1]
state = Account(STATE_FILE, clicks=0)
report = state.report


def count():
    report(clicks=state["clicks"] + 1)
    clicks.config(text=f"Clicks: {state['clicks']}")


window = tk.Tk(className="order-form")
window.title("Order form")
window.option_add("*Font", ("DejaVu Sans", 12))
name = tk.StringVar()
name.trace_add("write", lambda *_: report(name=name.get()))
field = tk.Entry(window, textvariable=name, width=40)
clicks = tk.Label(window, text="Clicks: 0")
for widget in (field, tk.Button(window, text="Count", command=count), clicks):
    widget.pack(padx=20, pady=10)
field.focus()
window.after_idle(lambda: report(ready=True))
state.answer_barriers(window.after)
window.mainloop()
