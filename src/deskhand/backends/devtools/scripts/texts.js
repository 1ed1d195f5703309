// Selections inside a field, an editor or the page. Offsets count the UTF-16 units of its text.

const holderOf = node => node === document.documentElement ? document.body : elementOf(node);

function runsOf(node) {
  const runs = [];
  proseOf(holderOf(node), runs);
  return runs;
}

// Where each unit of a run stands in its node, which has more wherever spaces have collapsed.
function placesIn({node, text}) {
  const places = [];
  for (let at = 0; isText(node) && at < node.length && places.length < text.length; at++) {
    const unit = node.data[at], wanted = text[places.length];
    if (unit === wanted || (wanted === " " && /\s/.test(unit))) places.push(at);
  }
  return places;
}

// Between two runs, a start belongs to the later one and an end to the earlier.
function pointAt(runs, offset, isEnd) {
  const touching = runs.filter(it => it.start <= offset && offset <= it.start + it.text.length);
  const filled = touching.filter(it => it.text);
  const run = (filled.length ? filled : touching).at(isEnd ? 0 : -1);
  if (!run) return null;
  if (!isText(run.node)) return [run.node.parentNode, [...run.node.parentNode.childNodes].indexOf(run.node)];
  const places = placesIn(run), at = offset - run.start;
  return [run.node, (isEnd || at === places.length) && at ? places[at - 1] + 1 : places[at] ?? 0];
}

function offsetAt(runs, container, offset) {
  const own = runs.find(it => it.node === container);
  if (own) return own.start + placesIn(own).filter(it => it < offset).length;
  const point = new Range();
  point.setStart(container, offset);
  const next = runs.find(it => it.node.getRootNode() === container.getRootNode() && point.comparePoint(it.node, 0) >= 0);
  if (next && container.contains(next.node)) return next.start;
  const last = runs[(next ? runs.indexOf(next) : runs.length) - 1];
  return last ? last.start + last.text.length : 0;
}

// Where each stands in an editor's text, which has nothing for it.
function picturesIn(editor) {
  const pictures = editor.isContentEditable ? [...editor.querySelectorAll("img, svg, video, iframe")] : [];
  const runs = pictures.length ? runsOf(editor) : [];
  return pictures.map(it => offsetAt(runs, it.parentNode, [...it.parentNode.childNodes].indexOf(it)));
}

function looksOf(element) {
  const style = getComputedStyle(element), around = [];
  for (let it = element; it; it = parentOf(it)) around.push(getComputedStyle(it));
  const hex = colour => {
    const [red, green, blue, alpha] = colour.startsWith("rgb") ? colour.match(/[\d.]+/g).map(Number) : [];
    return red === undefined || alpha === 0 ? null : "#" + [red, green, blue].map(it => it.toString(16).padStart(2, "0")).join("");
  };
  const sides = style.direction === "rtl" ? {start: "right", end: "left"} : {start: "left", end: "right"};
  return {
    font: style.fontFamily.split(",")[0].replaceAll('"', ""),
    size: Math.round(parseFloat(style.fontSize) * 75) / 100,
    bold: style.fontWeight >= 600,
    italic: style.fontStyle !== "normal",
    underline: around.some(it => it.textDecorationLine.includes("underline")),
    color: hex(style.color),
    background: around.map(it => hex(it.backgroundColor)).find(Boolean) ?? null,
    align: sides[style.textAlign] ?? style.textAlign,
  };
}

Object.assign(about, {
  body: node => isMasked(node) ? null : [valueOf(holderOf(node)).toWellFormed(), isField(node), picturesIn(node)],

  selection(node) {
    if (isField(node)) return node.selectionStart === null ? null : [node.selectionStart, node.selectionEnd];
    const chosen = getSelection().rangeCount && getSelection().getRangeAt(0), runs = runsOf(node);
    if (!chosen || !chosen.intersectsNode(holderOf(node))) return null;
    return [offsetAt(runs, chosen.startContainer, chosen.startOffset), offsetAt(runs, chosen.endContainer, chosen.endOffset)];
  },

  // `expected` is what the stretch held when it was read.
  selectText(node, start, end, caret, expected) {
    if (valueOf(holderOf(node)).toWellFormed().slice(start, end) !== expected) return "changed";
    if (isField(node) || node.isContentEditable) focus(node);
    if (isField(node)) {
      if (node.selectionStart === null) return false;
      node.setSelectionRange(caret === "after" ? end : start, caret === "before" ? start : end);
      return true;
    }
    const runs = runsOf(node), first = pointAt(runs, start, false), last = pointAt(runs, end, true);
    if (!first || !last) return false;
    getSelection().setBaseAndExtent(...caret === "after" ? last : first, ...caret === "before" ? first : last);
    elementOf(first[0]).scrollIntoView({block: "nearest", behavior: "instant"});
    return true;
  },

  formats(node) {
    if (isField(node)) return [looksOf(node)];
    const [start, end] = about.selection(node) ?? [];
    if (start === end) return start === undefined ? [] : [looksOf(elementOf(getSelection().anchorNode))];
    const inside = runsOf(node).filter(it => it.text && it.start < end && it.start + it.text.length > start);
    return [...new Set(inside.map(it => parentOf(it.node)))].map(looksOf);
  },
});
