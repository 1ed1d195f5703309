"""What a toolkit that follows the AT-SPI specification does. Each real one says how it differs."""

from collections.abc import Sequence
from enum import Enum
from typing import ClassVar

from deskhand.backends.linux.atspi.link.protocol import SCREEN_COORDINATES, Role, State
from deskhand.backends.linux.atspi.raw import Raw, Told, rect_of
from deskhand.backends.linux.atspi.vocabulary import ROLE_NAMES
from deskhand.backends.seam.reading import Pace
from deskhand.model.geometry import Rect
from deskhand.model.native import Draft

_LEAVES = (Role.SCROLL_BAR, Role.SEPARATOR, Role.SLIDER, Role.PASSWORD_TEXT)


class Visibility(Enum):
    HIDDEN = 0
    SHOWN = 1
    # Scrolled away.
    AWAY = 2


class Toolkit:
    pace = Pace(quiet=0.02, patience=0.3)
    coordinates = SCREEN_COORDINATES
    has_cache = True
    varies_by_window = False
    # Whether it leaves its file chooser and print dialog to GTK, and whether it then omits them.
    borrows_gtk_dialogs = False
    omits_gtk_dialogs = False
    # Whether a window lists nothing but the floating bar that has the focus.
    tells_only_active_part = False
    # Whether it gives GTK's chooser buttons that GTK does not know for Open and Save.
    bypasses_chooser = False
    # Whether an element that is laid out as `display: contents` never has SHOWING.
    hides_boxless = False
    # Whether tabs and menus never have SELECTED.
    omits_selected = False
    # Whether the closed list of a drop-down has the name of its choice.
    names_popup_by_choice = False
    # Whether its apps may draw icons on a canvas of their own.
    draws_icons = False
    # Whether some of its drop-downs have no Selection interface.
    has_option_menus = False
    # Whether a link in a label has no name or place, but only a range of the label's text.
    has_bare_links = False
    # Whether Collection.GetMatches can be relied on to pick out what shows.
    picks_showing = False
    # Whether it goes through all of a box's children to find each one. It then picks out what
    # shows as well, but the time goes with their number squared.
    lists_slowly = False
    # Whether GetSelectedChild kills the app if it reaches an object that was just removed.
    crashes_on_selection = False
    # Whether tables outside web pages are flat lists of cells, to be read by position.
    flat_tables = True
    # Whether a cell keeps the text that it was made with, unless its table's model says otherwise.
    keeps_old_cells = False
    # Whether a table counts the rows and columns that the app has hidden.
    lists_hidden_cells = False
    # Whether a table's box takes in its scroll bars, which are in no tree.
    hides_scroll_bars = False
    # Whether a cell may hold a control for good, which is in no tree and passes Enter on.
    embeds_controls = False
    # Whether a table has headers even when they are hidden, so that one without is a grid of tiles.
    tables_have_headers = False
    # Whether the text of a container is only in its Text interface, and not in children.
    inline_text = False
    # Whether it tells the places and styles of characters only a moment after it is first asked.
    gathers_on_demand = False
    # Whether GetText gives a masked field's secret, with nothing to say that it is one.
    leaks_masked_text = False
    # Whether only the selected tab tells which of a browser's pages is in front.
    background_tabs_look_shown = False
    # Whether children come in the order that they were made, and must be sorted by place.
    lists_out_of_order = True
    # Whether, of two children that overlap, the later is on top.
    stacks_in_order = True
    # Whether only the name of its action tells a switch or a tickable cell from others.
    hides_toggles = False
    # Whether the item of a list or a tree is a new object each time that it is asked for.
    remakes_items = False
    # Whether one object stands for all of a table's headers, and tells of the last one asked for.
    shares_headers = False
    # Whether lists have only the rows that are near the view, with nothing to say so.
    lazy_lists = False
    # Whether a scroll bar's greatest value may count the page that is in view.
    scroll_range_has_page = False
    # Whether a document's does so in units that nothing tells.
    hides_scroll_end = False
    # How far beyond its extents a control may take clicks.
    untold_padding = 0
    # Whether a menu item's name, and that it has a submenu, are told by relations.
    relates_menus = False
    # Whether a name may turn out to be none, so that the description is always needed.
    makes_up_names = False
    # Whether it tells where it asked for a popup, which Wayland moves if it does not fit there.
    misplaces_popups = False
    # Whether a window's own extents are wrong or missing, so that its content's must do.
    misplaces_windows = False
    # Whether it counts an item's place from its menu's heading, and not from the popup.
    misplaces_menus = False
    # Whether an `island` holds GTK widgets, which keep to the window's coordinates.
    mixes_in_gtk = False
    # Whether, on Wayland, it counts a menu's place from some widget that it does not name.
    loses_menus = False
    # Whether what is in a popup may look like any other part of the window.
    hides_popups = False
    # Whether it tells of a page's moves only twice a second, or with the answer to a hit test.
    holds_back_places = False
    # Whether its hit test counts pixels, though its extents count scaled units.
    hit_tests_in_pixels = False
    # Whether a text's offsets count its pictures and controls, which GetText leaves out.
    leaves_holes = False
    # Whether its editors may give new text the format that is at the caret, wherever it goes in.
    formats_by_caret = False
    # Whether the parts of a date or a time tell what they show only in an attribute.
    hides_date_parts = False
    # Whether a number field that is left right after a key goes on telling its old text.
    keeps_old_numbers = False
    # Whether a control keeps its name when the label around it is rewritten.
    keeps_old_names = False
    # Whether no option is told as selected once a script has changed a drop-down's choice.
    forgets_choices = False
    # Whether a press by a call comes without the events of a pointer.
    presses_without_pointer = False
    # Whether typing over the end of a formatted run makes the next space a no-break one.
    changes_next_space = False
    # Whether a context menu is in no list of children.
    orphans_popups = False
    # Whether a combo box is named after its choice, in place of its label.
    names_combo_by_value = False
    # Whether that name is all that tells of the choice.
    hides_choice = False
    # For so many seconds its own dialogs drop presses, against clicks meant for what was there.
    dialog_guard = 0.0
    # Whether the button that accepts a dialog comes last (-1) or first (0); None if neither.
    accepting_button: int | None = None

    # The actions that do what a click does, best first, by role.
    presses: ClassVar[dict[str, tuple[str, ...]]] = dict.fromkeys(
        ("button", "checkbox", "radio", "switch", "link", "menu", "menuitem", "combobox", "tab"),
        ("click", "press", "toggle", "jump", "showmenu", "activate"),
    )
    expands: tuple[str, ...] = ("expand or contract", "toggleexpand")
    # Whether a dialog that an action opens runs inside the call; see `Gateway.deliver`.
    acts_within_call = False
    # The other calls that work, and that the app's own handlers hear of.
    sets_text = True
    # Whether plain text that is pasted takes the format of what is before it.
    pastes_keep_format = False
    # Whether the ends of a selection are told one short for each character beyond U+FFFF.
    miscounts_selections = False
    # Whether a terminal's offsets count the cells of its grid, from the start of its scrollback.
    counts_terminal_cells = False
    # Whether it survives being asked for the format of a run of text.
    tells_formats = True
    sets_numbers = True
    selects = True
    selects_rows = True
    # Whether apps hear of a click on a list's row, and not of its being selected.
    opens_rows_by_click = False
    # The actions that choose an option of a closed drop-down, where `selects` does not hold.
    picks: tuple[str, ...] = ()
    scrolls_to = False
    presses_closed_menus = True
    presses_open_menus = True
    # See `Controls.tabs_with_ctrl`.
    tabs_with_ctrl = True
    has_kde_choosers = False

    def __init__(self, version: tuple[int, ...]) -> None:
        self.version = version

    def for_window(self, children: Sequence[Raw]) -> "Toolkit":
        """The quirks that hold for one window, if `varies_by_window`."""
        return self

    def presses_of(self, raw: Raw, role: str) -> tuple[str, ...]:
        return self.presses.get(role, ())

    def keeps_stale_places(self) -> bool:
        """Whether what is no longer drawn gives its last place, and only a hit test tells."""
        return False

    def needs_text(self, raw: Raw) -> bool:
        """Whether its words are in its text, though it has a name."""
        return False

    def omits_header(self, raw: Raw) -> bool:
        """Whether it is a cell whose place is given as if its table had no header."""
        return False

    def borrows_place(self, raw: Raw) -> bool:
        """Whether it is the item of a popup that tells the right size, and a place in another."""
        return False

    def loses_place(self, raw: Raw) -> bool:
        """Whether it is the item of a popup whose told place has nothing to do with its own."""
        return False

    def context_of(self, raw: Raw) -> Raw:
        """What must be read again to know how it is now."""
        return raw

    def takes_text(self, raw: Raw) -> bool:
        """By a call."""
        return self.sets_text

    def takes_focus(self, raw: Raw) -> bool:
        """By a call."""
        return True

    def is_gone(self, raw: Raw) -> bool:
        return bool(raw.states & State.DEFUNCT)

    def visibility(self, raw: Raw) -> Visibility:
        """What the states alone say. The object's role is not known yet."""
        return Visibility.SHOWN if raw.states & State.SHOWING else Visibility.HIDDEN

    def place(self, told: Told) -> Rect | None:
        """What it means by the extents that it tells."""
        return rect_of(told)

    def place_of(self, raw: Raw, told: Told) -> Rect | None:
        """The same, where it matters what the object is."""
        return self.place(told)

    def needs_place(self, raw: Raw) -> bool:
        """Whether `correct` goes by its extents."""
        return False

    def needs_description(self, raw: Raw) -> bool:
        """Whether `correct` goes by that."""
        return False

    def needs_attributes(self, raw: Raw) -> bool:
        """Whether it is a button of which only those tell that it is a toggle, or a switch."""
        return False

    def has_no_place(self, raw: Raw) -> bool:
        """Whether the states alone say that it would tell of no extents."""
        return False

    def names_are_safe(self, parent: Raw) -> bool:
        """If not, its children are asked for their roles first, and no panel for its name."""
        return True

    def is_leaf(self, raw: Raw) -> bool:
        """Whether the children are of no interest."""
        return raw.role in _LEAVES or bool(raw.position and raw.name)

    def is_only_layout(self, raw: Raw) -> bool:
        """Whether the object only arranges others, so that with none in it, it is empty room."""
        return raw.role in (Role.FILLER, Role.SCROLL_PANE, Role.VIEWPORT, Role.GROUPING)

    def counts_bullet(self, raw: Raw) -> bool:
        """Whether offsets count a paragraph's bullet, which its text and its caret leave out."""
        return False

    def is_gallery(self, raw: Raw) -> bool:
        """Whether it is a grid of choices that may list the wrong ones, and heeds no call."""
        return False

    def stops_at_zero(self, raw: Raw) -> bool:
        """Whether its text may hold zero bytes, at which the app's answers end."""
        return False

    def keys_to_edit(self, raw: Raw) -> tuple[str, ...]:
        """See `Controls.keys_to_edit`."""
        return ()

    def may_be_blank(self, raw: Raw) -> bool:
        """Whether only its text tells if a label's name is what it shows."""
        return False

    def has_own_name(self, raw: Raw) -> bool:
        return bool(raw.name)

    def clips(self, raw: Raw) -> bool:
        """Whether the object hides what reaches beyond it."""
        return raw.role in (Role.SCROLL_PANE, Role.VIEWPORT)

    def doubts(self, raw: Raw) -> bool:
        """Whether the object may be hidden, whatever its states say, if it takes up no room."""
        return raw.role == Role.MENU_BAR

    def may_park(self, raw: Raw) -> bool:
        """Whether the object may be hidden by being moved out of its parent."""
        return False

    def may_slide_out(self, raw: Raw) -> bool:
        """Whether it may claim to show from under the scroll bar of its page."""
        return False

    def may_be_covered(self, raw: Raw) -> bool:
        """Whether only a hit test can tell that the object is on view."""
        return False

    def may_linger(self, raw: Raw) -> bool:
        """The same, for an object that has no rival in its place."""
        return False

    def island(self, raw: Raw) -> Raw | None:
        """The part around it that has coordinates of its own, and fills that part's parent."""
        return None

    def is_popover(self, raw: Raw, popups: Sequence[Rect], scale: float) -> bool:
        """Whether it is a window of its own, whose place the toolkit gives wrongly."""
        return False

    def stand_in_of(self, raw: Raw) -> int | None:
        """Which of its hidden children the app has labelled in its place."""
        return None

    def offers(self, option: Raw) -> bool:
        """Whether an item of a closed menu would be there if it were opened."""
        return True

    def role(self, raw: Raw) -> str:
        return ROLE_NAMES.get(raw.role, "generic")

    def correct(self, raw: Raw, node: Draft) -> None:
        """Put right a node whose parts are already made."""

    def pace_of(self, raw: Raw, role: str) -> Pace:
        return self.pace

    def exact(self, number: float) -> float:
        """The number that the app means by a value."""
        return number

    def text_length(self, text: str) -> int:
        """The length that InsertText wants."""
        return len(text.encode())
