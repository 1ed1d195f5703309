"""A home folder with something in it for every app to open, and no first-run questions."""

import contextlib
import json
import shutil
import sqlite3
import wave
import zipfile
from pathlib import Path

from PIL import Image, ImageDraw

from rig import browsers, documents

_NOTES = "Shopping list\napples and pears\n\nCall the plumber about the kitchen tap.\n"
_MAIL = {
    "mail.account.account1.server": "server1",
    "mail.account.account1.identities": "id1",
    "mail.accountmanager.accounts": "account1",
    "mail.accountmanager.localfoldersserver": "server1",
    "mail.identity.id1.useremail": "user@example.org",
    "mail.identity.id1.valid": True,
    "mail.server.server1.hostname": "Local Folders",
    "mail.server.server1.type": "none",
    "mail.server.server1.userName": "nobody",
    "mail.shell.checkDefaultClient": False,
    "mail.provider.suppress_dialog_on_startup": True,
    "mailnews.start_page.enabled": False,
}


def _preferences(more):
    pairs = (browsers.FIREFOX_PREFS | more).items()
    return "".join(f"user_pref({json.dumps(key)}, {json.dumps(it)});\n" for key, it in pairs)


_TEXTS = {
    "notes.txt": _NOTES,
    "sums.py": "def total(prices):\n    return sum(prices)\n\n\nprint(total([1, 2]))\n",
    "Documents/draft.txt": _NOTES.replace("pears", "plums"),
    **{f"Documents/letter {it}.txt": _NOTES for it in range(12)},
    "Desktop/list.txt": _NOTES,
    "Documents/Taxes/receipts.csv": "what,price\nlamp,12\n",
    "words.po": 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
    '"Language: de\\n"\n\nmsgid "Open"\nmsgstr "Offen"\n\nmsgid "Window"\nmsgstr ""\n',
    "drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200">'
    '<rect x="20" y="20" width="120" height="80" fill="teal"/></svg>',
    ".config/transmission/settings.json": '{"user-has-given-informed-consent": true}',
    # With no sound device, it would put its volume back to nought.
    ".config/audacious/config": "[audacious]\nsoftware_volume_control=TRUE\n",
    ".jedit/properties": "firstTime=false\ntip.show=false\n",
    ".config/qBittorrent/qBittorrent.conf": "[LegalNotice]\nAccepted=true\n",
    ".firefox-profile/user.js": _preferences({}),
    ".thunderbird-profile/user.js": _preferences(_MAIL),
    ".sylpheed-2.0/folderlist.xml": '<?xml version="1.0" encoding="UTF-8"?>\n<folderlist>\n'
    '<folder type="mh" name="Mailbox" path="Mail"/>\n</folderlist>\n',
    ".sylpheed-2.0/accountrc": "[Account: 1]\naccount_name=Home\naddress=user@example.org\n",
    **{
        f"Mail/inbox/{it}": f"From: shop@example.org\nSubject: Order {it}\n\nIt has been sent.\n"
        for it in range(1, 5)
    },
}


def furnish(home):
    for name, text in _TEXTS.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    shutil.copy(Path(__file__).with_name("page.html"), home)
    documents.report(home, 12, protected=False).rename(home / "report.fodt")
    documents.ledger(home, 60).rename(home / "ledger.fods")
    documents.deck(home).rename(home / "deck.fodp")
    documents.pdf(home, 3).rename(home / "paper.pdf")
    picture = Image.new("RGB", (320, 200), "white")
    ImageDraw.Draw(picture).ellipse((40, 40, 200, 160), "teal")
    picture.save(home / "picture.png")
    with zipfile.ZipFile(home / "papers.zip", "w") as archive:
        for name in ("notes.txt", "sums.py", "Documents/draft.txt"):
            archive.write(home / name, name)
    with wave.open(str(home / "tone.wav"), "w") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(4000))
    with contextlib.closing(sqlite3.connect(home / "stock.db")) as stock:
        stock.executescript(
            "create table parts (name text, count int);"
            "insert into parts values ('bolt', 4), ('washer', 9);"
        )
