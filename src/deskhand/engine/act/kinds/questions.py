"""Keys do not answer a question that the caller has never been shown."""

from deskhand.engine.act.attempt import Act
from deskhand.engine.find import dialogs
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote

_MOST_BUTTONS = 12
_LONGEST_QUESTION = 1000


def check_was_shown(act: Act) -> None:
    call, view = act.call, act.view
    told = call.session.told
    if view.modal:
        dialog, is_known = view.modal, told.get(view.frame.key) == view.modal.key
    else:
        is_dialog = view.frame.is_dialog or "modal" in view.frame.states
        dialog, is_known = view.root, view.frame.key in told or not is_dialog
    if not is_known:
        shown, *buttons = call.shown(view, [dialog, *dialogs.buttons_of(dialog)[:_MOST_BUTTONS]])
        raise DeskhandError(
            "blocked_by_dialog",
            f"the dialog {shown.ref} {quote(shown.name)} has opened, and would get the keys",
            "deskhand dialog, or send the keys again if they are meant for it",
            dialog=shown if view.modal else call.window(view.frame),
            candidates=buttons,
            output=call.session.secrets.mask(dialogs.words_of(dialog))[:_LONGEST_QUESTION],
        )
