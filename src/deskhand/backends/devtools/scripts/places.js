// Who the nodes of one document are, and where. The files of this folder are run as the body of
// one function, in a world of their own: the page can neither see them nor change what they call.

const numbers = new WeakMap(), numbered = new Map(), closedRoots = new WeakMap();
const forget = new FinalizationRegistry(number => numbered.delete(number));
let lastNumber = 0;

function numberOf(node) {
  if (!numbers.has(node)) {
    numbers.set(node, ++lastNumber);
    numbered.set(lastNumber, new WeakRef(node));
    forget.register(node, lastNumber);
  }
  return numbers.get(node);
}

function nodeOf(number) {
  const node = numbered.get(number)?.deref();
  return node?.isConnected ? node : null;
}

const isText = node => node.nodeType === Node.TEXT_NODE;
const isDropDown = element => element instanceof HTMLSelectElement && !element.multiple && element.size < 2;
const elementOf = node => isText(node) ? parentOf(node) : node;
const shadowOf = element => element.shadowRoot ?? closedRoots.get(element);

// Parents and children are those of the tree that is drawn, with shadow trees in their places.
function parentOf(node) {
  const closed = node.parentNode && closedRoots.get(node.parentNode);
  const slots = closed ? [...closed.querySelectorAll("slot")] : [];
  const slot = node.assignedSlot ?? slots.find(it => it.assignedNodes().includes(node));
  return slot ?? node.parentElement ?? (node.parentNode instanceof ShadowRoot ? node.parentNode.host : null);
}

function childrenOf(element) {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(element) ?? element).childNodes;
}

function holds(outer, node) {
  while (node && node !== outer) node = parentOf(node);
  return node === outer;
}

function focusedElement() {
  let element = document.activeElement;
  while (element && shadowOf(element)?.activeElement) element = shadowOf(element).activeElement;
  return element;
}

// A framework may write one sentence as several text nodes. The first stands for them all.
function runOf(text) {
  const run = [text];
  for (let next = text.nextSibling; next && !(next instanceof Element); next = next.nextSibling) {
    if (isText(next)) run.push(next);
  }
  return run;
}

const range = new Range();

function shapeOf(node) {
  if (!isText(node)) return node;
  const last = runOf(node).at(-1);
  range.setStart(node, 0);
  range.setEnd(last, last.length);
  return range;
}

// A box is [left, top, right, bottom], in this document's CSS pixels.
const toBox = rect => [rect.left, rect.top, rect.right, rect.bottom];
const boxOf = node => toBox(shapeOf(node).getBoundingClientRect());
const isEmpty = box => box[2] <= box[0] || box[3] <= box[1];
const cut = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const wholeView = () => [0, 0, innerWidth, innerHeight];

// What clips the things inside an element: `flow` most of them, and the others those that are
// positioned, which escape all panes below their containing block.
const clipsOfView = view => ({flow: view, absolute: view, fixed: view, view});

function clipOn(element, style, clips) {
  if (style.position !== "fixed" && style.position !== "absolute") return clips.flow;
  return element.matches(":modal, :popover-open") ? clips.view : clips[style.position];
}

function clipsInside(element, style, box, clips) {
  let flow = clipOn(element, style, clips);
  const scrollsView = element === document.documentElement || (element === document.body
    && getComputedStyle(document.documentElement).overflow === "visible");
  if (style.overflow !== "visible" && !scrollsView && !["inline", "contents"].includes(style.display)) {
    const across = style.overflowX !== "visible", down = style.overflowY !== "visible";
    const borders = ["Left", "Top", "Right", "Bottom"].map(side => parseFloat(style[`border${side}Width`]) || 0);
    const inner = box.map((edge, side) => side < 2 ? edge + borders[side] : edge - borders[side]);
    flow = cut(flow, inner.map((edge, side) => (side % 2 ? down : across) ? edge : flow[side]));
  }
  const holdsFixed = flow !== clips.fixed && (style.transform !== "none" || /paint|strict|content/.test(style.contain));
  return {
    flow,
    absolute: holdsFixed || style.position !== "static" ? flow : clips.absolute,
    fixed: holdsFixed ? flow : clips.fixed,
    view: clips.view,
  };
}

function clipsAround(node, view) {
  const parent = parentOf(node);
  if (!parent) return clipsOfView(view);
  return clipsInside(parent, getComputedStyle(parent), boxOf(parent), clipsAround(parent, view));
}

function paneOf(node) {
  const clips = clipsAround(node, wholeView());
  return isText(node) ? clips.flow : clipOn(node, getComputedStyle(node), clips);
}

// A styled check box is often a speck, or lies far off, and its label is what is seen.
function faceOf(node) {
  const select = node instanceof HTMLOptionElement && node.closest("select");
  if (select && isDropDown(select)) return faceOf(select);
  const [left, top, right, bottom] = boxOf(node);
  const hidden = right - left < 3 || bottom - top < 3 || right + scrollX < 0;
  return (hidden && (node.labels?.[0] ?? wrapperOf(node))) || node;
}

// A switch without a label is drawn by the shapes beside it, and what holds them takes its clicks.
function wrapperOf(node) {
  const around = node.parentElement;
  const isBox = node.matches?.("input[type=checkbox], input[type=radio]");
  const isBare = isBox && around && around.children.length <= 3 && !around.textContent.trim();
  return isBare && around.querySelectorAll("input, button, a, select").length === 1 ? around : null;
}

// Where a frame's own document begins, and how much it is enlarged.
function insetOf(frame) {
  const [left, top, right] = boxOf(frame), style = getComputedStyle(frame);
  const scale = frame.offsetWidth ? (right - left) / frame.offsetWidth : 1;
  return [
    left + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    top + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  ];
}

function elementAt(x, y) {
  let found = document.elementFromPoint(x, y);
  for (let inner; found && (inner = shadowOf(found)?.elementFromPoint(x, y)) && !holds(inner, found);) {
    found = inner;
  }
  return found;
}

function reaches(node, x, y) {
  const element = elementOf(node), found = elementAt(x, y);
  if (!found) return false;
  if ([element, faceOf(element), ...element.labels ?? []].some(it => holds(it, found))) return true;
  // Text in a slot, and an icon that takes no clicks, leave them to what holds them.
  const style = getComputedStyle(element);
  return (style.pointerEvents === "none" || style.display === "contents") && holds(found, element);
}

const answers = {
  window: () => ({
    title: document.title,
    visible: document.visibilityState === "visible",
    focused: document.hasFocus(),
    inner: [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio],
    outer: [screenX, screenY, outerWidth, outerHeight],
  }),
  // From CSS pixels to those of the screen, under zoom, pinch and scale.
  lens: () => [
    visualViewport.offsetLeft, visualViewport.offsetTop, visualViewport.scale * devicePixelRatio,
    ...answers.window().inner,
  ],
};

// The questions about one node, which are answered with null if it is gone.
const about = {
  place: node => node === document.documentElement
    ? {box: wholeView(), pane: wholeView()}
    : {box: boxOf(faceOf(node)), pane: paneOf(faceOf(node))},
  inset: insetOf,
  pieces: node => {
    const rects = [...shapeOf(faceOf(node)).getClientRects()];
    return rects.length > 1 ? rects.slice(0, 8).map(toBox) : [];
  },
  reaches: (node, x, y) => node === document.documentElement || reaches(node, x, y),
};
