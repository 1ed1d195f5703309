"""A page's text is read as it shows, however many elements it is written in."""

import pytest

from rig import WEB

pytestmark = pytest.mark.parametrize("toolkit", WEB)

LINES = {
    "<p>Un<b>believ</b>able: run <code>ls</code>, and see <a href=#>this</a>'s end.</p>": [
        "Unbelievable: run ls, and see this's end."
    ],
    "<div>Pay $<span id=a>4</span>.<span id=b>50</span> or -<b>3</b>%<br>by May</div>": [
        "Pay $4.50 or -3%",
        "by May",
    ],
    "<p>It is <abbr title='Hyper Text'>HT</abbr>ML, <a href=#>one </a>or <a href=#>bus</a>es</p>": [
        "It is HTML, one or buses"
    ],
    "<p>2<sup>10</sup> is 10<sub>2</sub> in H<sub>2</sub>O on the 1<sup>st</sup></p>": [
        "2^10 is 10_2 in H2O on the 1st"
    ],
    "<p>Was <del>forty</del> <span style='text-decoration: line-through'>$70</span>"
    "$29<span style='font-size: 60%; position: relative; top: -.7em'>95</span></p>": [
        "Was [struck: forty] [struck: $70]$29^95"
    ],
    "<ul><li>Four <a href=#>five</a>.<ul><li>six</ul></ul>": ["Four five.", "six"],
    "<pre>if a:\n    return <b>1</b>  # so</pre>": ["if a:", "    return 1  # so"],
    "<ol start=3><li>one<li>Run<pre>a\n  b</pre></ol>": ["3. one", "4. Run", "a", "  b"],
    "<dl><dt><code>ls</code>:<dd>Lists<dt>la<dd>As <code>ls</code> does</dl>": [
        *("ls:", "Lists", "la", "As ls does")
    ],
    "<p>2<sup>n+1</sup> <button>Buy $19<sup>99</sup></button></p>": ["2^(n+1)", "Buy $19^99"],
    "<ul><li style='text-decoration: line-through'>Done<li>Due</ul>": ["[struck: Done]", "Due"],
    "<p>Rated 4.5<span style='margin-left: 8px; color: red'>120</span></p>": ["Rated 4.5 120"],
    "<div style='display: flex'><span>$</span><span>4</span><span>.50</span></div>": ["$4.50"],
    "<div><a href=# aria-label=View>Mug $8</a></div>": ["View", "Mug $8"],
    "<blockquote>I pay<br>900<blockquote>No</blockquote></blockquote>": [
        "> I pay",
        "> 900",
        "> > No",
    ],
    "<div>7<div>8</div>9</div>": ["7", "8", "9"],
    "<div>Inbox 1<span id=c style='margin-left: 9px' onclick=1>2</span></div>": ["Inbox 1 2"],
    "<table><caption>Sums</caption><tr><th>A<th>B<tr><td>$<b>1</b>2<td>10<sup>3</sup></table>": [
        "Sums",
        "A\tB",
        "$12\t10^3",
    ],
}


def test_text_gives_each_line_as_it_shows_whether_in_view_or_not(hand, open_case, toolkit):
    page = "".join(LINES)
    open_case(
        toolkit, f"<main aria-label=All>{page}<div style='height: 3000px'></div>{page}</main>"
    )
    expected = [line for lines in LINES.values() for line in lines]
    assert hand("text", "All")["text"].split("\n") == expected * 2


def test_a_phrase_is_found_across_elements(hand, open_case, toolkit):
    case = open_case(
        toolkit,
        """<p onclick="log('total')">Total: <b>$</b><span id=sum>4</span>.50</p>
        <button onclick="sum.textContent = 5">More</button>
        <a href=#><img alt=Shoes width=9 height=9> <s>$70</s> $60</a>
        <p><a href=#>Delete</a> <a href=#>account</a></p>""",
    )
    assert hand("find", "$4.50")["count"] == 1
    hand.fails("not_found", "find", "$4 .50")
    hand.fails("timeout", "expect", "Total: $4.50", "--not", "--timeout", "0.2s")
    hand("click", "More", "--expect", "$5.50")
    hand("click", "Total: $5.50")
    assert case.log == ["total"]
    hand.fails("not_found", "find", 'role=link name="Delete account"')
    assert hand.one("role=link index=0")["name"] == "Shoes [struck: $70] $60"
    hand("expect", "role=link index=0", "--text", "Shoes $70 $60")


def test_a_figure_stays_apart_from_unseen_words_and_a_fraction_is_owned_up_to(
    hand, open_case, toolkit
):
    open_case(
        toolkit,
        """<table><tr><th>Stars<th>Share<tr><td>5<span style="position: absolute; width: 1px;
        height: 1px; overflow: hidden; white-space: nowrap">2 votes</span>
        <td><math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></table>""",
    )
    assert hand("table")["rows"][1][0] == "5 2 votes"
    assert "formula" in hand("text", "role=table")["notes"][0]


def test_a_replacement_keeps_the_links_pictures_and_formats_among_its_words(
    hand, open_case, toolkit
):
    case = open_case(
        toolkit,
        """<div id=e contenteditable role=textbox aria-label=Note>Read <a href=#>the terms</a> by
        May: <s>$70</s> $50 for my<img id=i>cup</div>
        <button onclick="log([...e.children].map(it => it.localName + it.textContent))">Tell</button
        ><script>i.src = document.createElement("canvas").toDataURL()</script>""",
    )
    old, new = "Read the terms by May: $70 $50", "Sign the terms by June: $80 $45"
    hand("replace", old, new, "--in", "Note")
    assert hand("get", "value", "Note")["value"].replace("\xa0", " ").startswith(new)
    hand.fails("unsupported", "replace", "mycup", "it", "--in", "Note")
    hand("click", "Tell")
    assert case.log == [["athe terms", "s$80", "img"]]
