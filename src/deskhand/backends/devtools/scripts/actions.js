// Gets an element ready for the input events that the browser is then asked to send.

const CONTROL = "a[href], button, input, select, textarea, summary, [role=button], [role=link], [role=checkbox], [role=switch]";
const CLICK_EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
const KEY_EVENTS = ["keydown", "keypress", "keyup"];
const TAKES_ENTER = "a[href], button, summary, input:is([type=button], [type=submit], [type=reset], [type=file])";
const TAKES_SPACE = "input:is([type=checkbox], [type=radio]:not(:checked))";
const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap(y => [0.5, 0.25, 0.75, 0.08, 0.92].map(x => [x, y]));
// These are made of several fields, and take no text but a whole value, of this form.
const PICKERS = new Map(Object.entries({
  date: "2030-12-31", time: "14:30", "datetime-local": "2030-12-31T14:30", month: "2030-12", week: "2030-W52", color: "#ff8800",
}));

function scrollTo(node, block) {
  elementOf(faceOf(node)).scrollIntoView({block, inline: "nearest", behavior: "instant"});
  return true;
}

// The nearest pane around or within a list that scrolls, or else the page.
function scrollerOf(node) {
  const scrolls = it => it.scrollHeight > it.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(it).overflowY);
  const element = elementOf(node), inner = [...element.children].find(scrolls);
  for (let it = element; it && it !== document.documentElement; it = parentOf(it)) {
    if (scrolls(it)) return it;
    if (inner) return inner;
  }
  return document.scrollingElement;
}

// A point at which a click reaches the node, and no other control that lies within it.
function spotOn(node) {
  for (const face of new Set([faceOf(node), ...node.labels ?? []])) {
    const pane = paneOf(face);
    for (const rect of [...shapeOf(face).getClientRects()]) {
      const box = cut(toBox(rect), pane);
      for (const [across, down] of isEmpty(box) ? [] : SPOTS) {
        const x = box[0] + (box[2] - box[0]) * across, y = box[1] + (box[3] - box[1]) * down;
        if (!reaches(node, x, y)) continue;
        const control = elementAt(x, y).closest(CONTROL);
        const fills = control && control !== node && !isText(node) && holds(face, control)
          && (node.matches(CONTROL) || !node.matches("label") && control.textContent.trim() !== node.textContent.trim());
        if (!fills) return [x, y];
      }
    }
  }
  return null;
}

// A bar that sticks to the edge may be all that covers it.
const aim = node => spotOn(node) ?? (scrollTo(node, "center") && spotOn(node));

// Editors keep their real field out of sight, and a field's own hint may lie over it.
function isCovered(field) {
  const box = boxOf(field);
  if (box[2] - box[0] < 4 || box[3] - box[1] < 4 || getComputedStyle(field).opacity === "0" || aim(field)) return false;
  const cover = elementAt((box[0] + box[2]) / 2, (box[1] + box[3]) / 2);
  const over = cover && boxOf(cover);
  const hint = cover && holds(parentOf(field), cover) && over[3] - over[1] <= box[3] - box[1] + 2;
  return !hint;
}

function focus(element) {
  element.focus?.({preventScroll: true});
  return holds(element, focusedElement()) && focusedElement() !== document.body;
}

// What ends the preparation that is under way, and says how it went.
let conclude = () => null;

function listen(types, listener, outcome) {
  conclude();
  const stop = new AbortController();
  for (const type of types) addEventListener(type, listener, {capture: true, signal: stop.signal});
  // If nobody comes back, the page must not stay under guard.
  const timer = setTimeout(() => conclude(), 5000);
  conclude = () => {
    stop.abort();
    clearTimeout(timer);
    conclude = () => null;
    return outcome();
  };
}

// The key is only a means: the browser is to act on it, and the page's shortcuts are not.
function hideKey(event, control) {
  event.stopImmediatePropagation();
  if (focusedElement() !== control) event.preventDefault();
}

// A script can set a value, but only a key makes the browser itself announce one. So the control
// is put one step short, and is put back if the key that takes the last step is not heard.
function oneStepShort(control, property, step) {
  if (isCovered(control)) return "covered";
  if (!focus(control)) return null;
  const old = control[property];
  let heard = false;
  listen(["input", ...KEY_EVENTS], event => event.type === "input" ? heard = true : hideKey(event, control), () => {
    if (!heard) control[property] = old;
    return heard ? "landed" : "unheard";
  });
  return step();
}

// The page gets no turn between the last check of the focus and the insertion.
function insertAtOnce(field, text) {
  const facts = {bubbles: true, cancelable: true, composed: true, data: text || null};
  const inputType = text ? "insertText" : "deleteContentBackward";
  if (!field.dispatchEvent(new InputEvent("beforeinput", {...facts, inputType}))) return "done";
  if (focusedElement() !== field) return "unfocused";
  document.execCommand(text ? "insertText" : "delete", false, text);
  return "done";
}

// Editors take only real input, which goes to whatever has the focus by then. If that is not the
// editor it is stopped. With no editor, as in the page's other frames, all of it is.
function guardText(editor) {
  let outcome = "unheard";
  listen(["keydown", "beforeinput", "textInput"], event => {
    if (!event.isTrusted) return;
    if (editor && outcome !== "unfocused" && holds(editor, focusedElement())) return void (outcome = "landed");
    outcome = "unfocused";
    event.preventDefault();
    event.stopImmediatePropagation();
  }, () => outcome);
}

// Each of these answers with the next step: a key's name, or what its caller knows.
Object.assign(about, {
  focus: node => focus(elementOf(node)),
  hasFocus: node => node === focusedElement(),
  scroll: scrollTo,
  scrolled: node => (it => [0, it.scrollTop, it.scrollHeight - it.clientHeight])(scrollerOf(node)),

  scrollToPosition(node, top) {
    scrollerOf(node).scrollTo({top, behavior: "instant"});
    return true;
  },

  aim(node) {
    const spot = aim(node);
    if (!spot) return "covered";
    // The page may move, or show something under the pointer, before the button goes down.
    let landed = null;
    listen(CLICK_EVENTS, event => {
      if (!event.isTrusted) return;
      landed ??= reaches(node, event.clientX, event.clientY) || reaches(node, ...spot);
      if (!landed) {
        event.preventDefault();
        event.stopImmediatePropagation();
      }
    }, () => landed === null ? "unheard" : landed ? "landed" : "missed");
    return spot;
  },

  // A button going down would make the window the active one. A key gets the same click out of the
  // browser, and what leads up to a click is added for the pages that listen for that.
  keyFor(node) {
    const key = node.matches?.(TAKES_ENTER) ? "Enter" : node.matches?.(TAKES_SPACE) ? "Space" : null;
    const spot = key && aim(node);
    if (key && !spot) return "covered";
    if (!key || !focus(node) || focusedElement() !== node) return null;
    let led = false;
    listen(["click", ...KEY_EVENTS], event => {
      if (event.type !== "click") return hideKey(event, node);
      if (led || !event.isTrusted) return;
      led = true;
      for (const type of CLICK_EVENTS.slice(0, -1)) {
        const facts = {bubbles: true, cancelable: true, composed: true, clientX: spot[0], clientY: spot[1]};
        node.dispatchEvent(new PointerEvent(type, {...facts, pointerType: "mouse", isPrimary: true}));
      }
    }, () => led ? "landed" : "unheard");
    return key;
  },

  write(field, text, replace) {
    if (!isField(field) && !field.isContentEditable && !field.editContext) return null;
    if (isCovered(field)) return "covered";
    const hadFocus = field === focusedElement();
    if (!focus(field)) return null;
    if (PICKERS.has(field.type)) return replace ? "assign" : null;
    if (replace && isField(field)) field.select();
    if (!replace && !hadFocus) {
      if (!isField(field)) getSelection().selectAllChildren(field);
      getSelection().modify("move", "forward", "documentboundary");
    }
    if (isField(field)) return insertAtOnce(field, text);
    guardText(field);
    return replace ? "SelectAll" : "ready";
  },

  assign(field, text) {
    const old = field.value;
    field.value = text;
    if (field.value.toLowerCase() !== text.toLowerCase()) {
      field.value = old;
      return PICKERS.get(field.type) ?? true;
    }
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
    return true;
  },

  leave(field) {
    field.blur();
    return true;
  },

  slide(slider, number) {
    if (slider.type !== "range") return "write";
    if (slider.step === "any") return "assign";
    return oneStepShort(slider, "value", () => {
      slider.value = number;
      const wanted = slider.value;
      slider.stepDown();
      if (slider.value !== wanted) return "ArrowUp";
      slider.stepUp();
      return "ArrowDown";
    });
  },

  choose(option) {
    const select = option.closest?.("select");
    if (!select || !isDropDown(select)) return "click";
    return oneStepShort(select, "selectedIndex", () => {
      select.selectedIndex = option.index - 1;
      return "ArrowDown";
    });
  },

  unfold: item => isCovered(item) ? "covered" : focus(item) && focusedElement() === item ? "ready" : null,
});

answers.conclude = () => conclude();
answers.refuseText = () => guardText(null);

// Says whether anything has changed since it was last asked, waiting a while for that.
let changed = false, wake = null, idle = null;
const notice = () => { changed = true; wake?.(); };
const observer = new MutationObserver(notice);
const NOTICED = ["input", "focusin", "scroll", "toggle", "transitionend"];

answers.changed = async milliseconds => {
  clearTimeout(idle);
  for (const root of [document, ...shadowRoots]) {
    observer.observe(root, {subtree: true, childList: true, attributes: true, characterData: true});
  }
  for (const type of NOTICED) addEventListener(type, notice, {capture: true, passive: true});
  if (!changed) await new Promise(resolve => { wake = resolve; setTimeout(resolve, milliseconds); });
  idle = setTimeout(() => {
    observer.disconnect();
    for (const type of NOTICED) removeEventListener(type, notice, {capture: true});
  }, milliseconds);
  const answer = changed;
  changed = false;
  return answer;
};

return {
  survey,
  adopt: root => void closedRoots.set(root.host, root),
  answer: (name, ...rest) => answers[name](...rest),
  about: (name, number, ...rest) => nodeOf(number) ? [about[name](nodeOf(number), ...rest)] : null,
};
