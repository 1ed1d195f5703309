"""Swing's controls, in a window that a script makes with the BeanShell that comes with jEdit."""

from pathlib import Path

import pytest

from rig import until

pytestmark = pytest.mark.slow

SCRIPT = """
import javax.swing.event.*; import javax.swing.table.*;
panel = new JPanel(new GridLayout(0, 2));
panel.add(spinner = new JSpinner(new SpinnerNumberModel(5, 0, 100, 1)));
panel.add(slider = new JSlider());
panel.add(colour = new JComboBox(new String[] {"Red", "Green", "Blue"}));
prices = new DefaultTableModel(new String[] {"What", "Price"}, 0); songs = new DefaultListModel();
for (at = 0; at < 40; at++) {
    prices.addRow(new String[] {"Item " + at, "" + at * 3}); songs.addElement("Song " + at);
}
panel.add(new JScrollPane(table = new JTable(prices)));
panel.add(new JScrollPane(tree = new JTree()));
panel.add(new JScrollPane(list = new JList(songs)));
panel.add(report = new JButton("Report"));
report.addActionListener(new ActionListener() { actionPerformed(event) {
    out = new FileWriter("state");
    out.write(spinner.getValue() + "|" + slider.getValue() + "|" + colour.getSelectedItem() + "|"
        + prices.getValueAt(30, 1) + "|" + tree.getSelectionPath() + "|" + list.getSelectedValue());
    out.close();
}});
frame = new JFrame("Controls"); frame.add(panel); frame.setSize(700, 500);
frame.setDefaultCloseOperation(JFrame.EXIT_ON_CLOSE); frame.setVisible(true);
"""


def test_swings_controls_are_read_and_worked(hand, desktop):
    (script := desktop.home / "controls.bsh").write_text(SCRIPT)
    shell = ("-cp", "/usr/share/jedit/jedit.jar", "org.gjt.sp.jedit.bsh.Interpreter", script)
    hand("launch", "java", "--timeout", "120s", "--", *shell)
    hand("wait", "Report")
    assert hand.text("table", "role=table", "--range", "A1:B2").split() == [
        *("What", "Price", "Item", "0", "0")
    ]
    for step in (
        ("fill", "role=spinbutton", 12),
        ("fill", "role=slider", 20),
        ("select", "role=combobox", "Blue"),
        ("fill", "role=cell name=90", "free"),
        ("expand", "sports"),
        ("expand", "food"),
        ("select", "role=list", "Song 35"),
    ):
        assert hand(*step, "--timeout", "30s")["verified"], step
    hand("click", "bananas")
    hand("click", "Report")
    state = desktop.home / "state"
    assert until(lambda: state.exists() and state.read_text()) == (
        "12|20|Blue|free|[JTree, food, bananas]|Song 35"
    )
    hand("window", "close")


def test_java_on_a_virtual_desktop_keeps_to_that_desktops_home(headless, tmp_path):
    headless("session", "open", "--virtual")
    (note := tmp_path / "note.txt").write_text("")
    headless("launch", "jedit", "--timeout", "120s", "--", "-nosplash", "-noserver", note)
    home = Path(headless.env["HOME"])
    assert until(lambda: list(home.glob(".local/share/deskhand/homes/*/.jedit")))
