// Lists what is drawn: order, places, text and values. Roles, names and states are left to the
// browser's accessibility tree, except for plain markup that can mean only one thing.

const PLAIN = {
  div: "", span: "", p: "", b: "", i: "", u: "", s: "", em: "", strong: "", small: "", code: "",
  pre: "", label: "", legend: "", slot: "", body: "", html: "", tbody: "", thead: "", tfoot: "",
  sup: "", sub: "", abbr: "", time: "", kbd: "", font: "", center: "", dl: "", dt: "", dd: "",
  tr: "row", td: "cell", li: "listitem", canvas: "canvas",
};
const NAMED_BY_TEXT = {a: "link", button: "button", option: "option"};
const SPEAKS = /^(role$|aria-|title$|contenteditable$|disabled$|label$|popovertarget$|commandfor$)/;
const UNSEEN = new Set(["script", "style", "template", "head", "br", "wbr", "noscript", "datalist"]);
const SEALED = new Set(["input", "textarea", "iframe", "frame", "img", "canvas", "video", "audio"]);
const NO_VALUE = new Set(["checkbox", "radio", "button", "submit", "reset", "image", "file"]);
// A list with more rows than this is looked at in strides.
const LONG = 150, STRIDE = 32;
// So many scrolled-away elements are searched for something that is fixed to the screen.
const MOST_SEARCHED = 2000;

const shadowRoots = new Set();
// Elements that the browser has been asked about a closed shadow tree.
const sounded = new WeakSet();

// Fields that a form has found fault with. The browser shows why, beside the one with the focus.
const faulted = new WeakSet();
addEventListener("invalid", event => faulted.add(event.target), true);

const isField = element => element instanceof HTMLTextAreaElement
  || (element instanceof HTMLInputElement && !NO_VALUE.has(element.type));
const isMasked = element => element.type === "password"
  || (getComputedStyle(element).webkitTextSecurity ?? "none") !== "none";
const isEditor = element => element.isContentEditable === true && !parentOf(element)?.isContentEditable;

// `innerText` would put a blank line between paragraphs, and count a placeholder's line break.
// `runs` is given each text node, with what it adds and where.
function proseOf(editor, runs = null) {
  const lines = [];
  let open = false, size = -1;
  const add = (text, node) => {
    open ? lines[lines.length - 1] += text : (lines.push(text), size++);
    runs?.push({node, text, start: size});
    size += text.length;
    open = true;
  };
  (function gather(parent) {
    const keepsSpace = getComputedStyle(parent).whiteSpaceCollapse !== "collapse";
    for (const node of childrenOf(parent)) {
      if (isText(node)) {
        const text = (keepsSpace ? node.data : node.data.replace(/[ \t\r\n]+/g, " ")).replaceAll("\ufeff", "");
        if (keepsSpace || open || text.trim()) add(open || keepsSpace ? text : text.replace(/^ /, ""), node);
      } else if (node.localName === "br") {
        add("", node);
        open = false;
      } else if (node instanceof Element && node.ariaHidden !== "true") {
        const {display} = getComputedStyle(node), inline = /^(inline|contents)/.test(display);
        if (display === "none") continue;
        open &&= inline;
        gather(node);
        open &&= inline;
      }
    }
  })(editor);
  return lines.join("\n");
}

function textOf(node, keepsSpace) {
  const text = runOf(node).map(it => it.data).join("");
  return keepsSpace ? text : text.replace(/[ \t\r\n]+/g, " ");
}

const isStruck = element => Boolean(element)
  && (getComputedStyle(element).textDecorationLine.includes("line-through") || isStruck(parentOf(element)));

const valueOf = element => isField(element) ? element.value : proseOf(element);

function plainRole(element) {
  const tag = element.localName;
  if (element.getAttributeNames().some(name => SPEAKS.test(name))) return undefined;
  if (Object.hasOwn(PLAIN, tag)) return PLAIN[tag];
  const text = element.childNodes.length === 1 && isText(element.firstChild) && element.textContent.trim();
  const usual = tag === "a" ? element.hasAttribute("href") : !element.id && !element.matches(":disabled, label *");
  const enabled = text && usual && !element.closest("[aria-disabled=true]");
  return enabled && Object.hasOwn(NAMED_BY_TEXT, tag) ? NAMED_BY_TEXT[tag] : undefined;
}

function topModal() {
  const open = [document, ...shadowRoots].flatMap(root => [...root.querySelectorAll("dialog:modal")]);
  return open.findLast(dialog => holds(dialog, focusedElement())) ?? open.at(-1);
}

// Elements that are nested deeper are not read.
const DEEPEST = 200;

// Whether a list has only the rows near its view: it says so, or has far more room than they take.
function isLazy(list) {
  const more = (told, count) => told !== null && told !== undefined && (told < 0 || told > count);
  if (list.ariaRowCount) return more(list.ariaRowCount, list.querySelectorAll("tr, [role=row]").length);
  if (list.childElementCount < 4) return false;
  const rows = [...list.children].filter(it => it.textContent.trim());
  if (rows.length < 4) return false;
  if (more(rows.at(-1).ariaSetSize, rows.length)) return true;
  const boxes = rows.map(boxOf);
  const filled = boxes.reduce((a, b) => Math.max(a, b[3]), -Infinity) - boxes.reduce((a, b) => Math.min(a, b[1]), Infinity);
  const [, top, , bottom] = boxes.at(-1);
  const isGrid = list.role === "grid" && rows.length >= 30;
  if (isGrid && boxOf(list)[3] - bottom > 3 * (bottom - top)) return true;
  const scrolls = it => it === document.documentElement || /auto|scroll/.test(getComputedStyle(it).overflowY);
  let pane = list;
  while (pane && !(scrolls(pane) && pane.scrollHeight > pane.clientHeight)) pane = parentOf(pane);
  if (!pane || pane.scrollHeight < 3 * filled || filled < 0.8 * Math.min(pane.clientHeight, innerHeight)) return false;
  return list.innerText.length > 0.6 * pane.innerText.length;
}

// Gives the records as JSON, and then the elements that the browser must be asked about.
function survey(number, {view, onScreen, longest, cutAt, gaps}) {
  for (const root of shadowRoots) if (!root.host.isConnected) shadowRoots.delete(root);
  const top = number ? nodeOf(number) : document.documentElement;
  const focus = focusedElement(), modal = topModal(), asked = [], needed = new Set();
  for (let node of [focus, modal, ...document.querySelectorAll(":popover-open, [role=dialog]")]) {
    for (; node; node = parentOf(node)) needed.add(node);
  }
  const ordinals = new Map();
  let searched = 0, depth = 0;

  function ofText(node, {clips, mute, unseen, keepsSpace, struck}) {
    const text = textOf(node, keepsSpace);
    if (mute || unseen || !text.trim()) return null;
    const box = boxOf(node);
    if (isEmpty(box)) return null;
    return {number: numberOf(node), role: "text", name: text, box, away: isEmpty(cut(box, clips.flow)), struck};
  }

  // Words that a style sheet puts before or after an element. The glyph of an icon is no word.
  function ofStyle(element, side, record, {mute, unseen}) {
    const {content, display} = getComputedStyle(element, `::${side}`);
    if (mute || unseen || display === "none") return [];
    // No script is told what a counter stands at.
    if (gaps && /(^| )counters?\(/.test(content)) record.gap = "counted";
    if (!content.includes('"')) return [];
    const [shown] = content.replace(/url\(".*?"\)/g, "").split(/(?<=") \/ /);
    const name = [...shown.matchAll(/"((?:[^"\\]|\\.)*)"/g)].map(it => it[1]).join("")
      .replace(/\\([0-9a-f]{1,6}) ?|\\(.)/gi, (_, code, sign) => sign ?? String.fromCodePoint(parseInt(code, 16)));
    const {number, box, away} = record;
    return /[\p{L}\p{N}\p{Sc}]/u.test(name) ? [{number, side, role: "text", name, box, away}] : [];
  }

  function ofNumber(item, {number, box, away}, {mute, unseen}) {
    const list = item.parentElement;
    if (mute || unseen || item.localName !== "li" || list?.localName !== "ol") return [];
    const {display, listStyleType} = getComputedStyle(item);
    if (display !== "list-item" || listStyleType !== "decimal") return [];
    if (!ordinals.has(item)) count(list);
    return [{number, side: "marker", role: "text", name: `${ordinals.get(item)}. `, box, away}];
  }

  function count(list) {
    const items = [...list.children].filter(it => it.localName === "li" && it.checkVisibility());
    let next = list.reversed && !list.hasAttribute("start") ? items.length : list.start;
    for (const item of items) {
      if (item.hasAttribute("value")) next = item.value;
      ordinals.set(item, next);
      next += list.reversed ? -1 : 1;
    }
  }

  function ofElement(element, around) {
    const tag = element.localName;
    if (UNSEEN.has(tag) || element.inert === true) return null;
    const style = getComputedStyle(element), boxless = style.display === "contents";
    if (!boxless && !element.checkVisibility()) return null;
    const blocked = around.blocked && element !== modal;
    if (blocked && !needed.has(element)) return null;
    const box = boxOf(element), face = element.labels ? boxOf(faceOf(element)) : box;
    const clip = clipOn(element, style, around.clips);
    // What has no size is in view if its place is.
    const away = !boxless && isEmpty(cut([face[0], face[1], face[2] + 0.01, face[3] + 0.01], clip));
    const mute = around.mute || (element.ariaHidden === "true" && !holds(element, focus));
    const unseen = blocked || style.visibility !== "visible";
    const record = {number: numberOf(element), box: face, away};
    if (/^m(frac|sqrt|root|sup|subsup)$/.test(tag)) record.gap = "formula";
    if (element.id) record.id = element.getAttribute("id");
    if (/^(inline|contents)$/.test(style.display)) record.inline = true;
    else if (style.display.startsWith("inline")) record.inlineBox = true;
    if (mute || unseen) record.mute = true;
    else if (!(away && onScreen)) describe(element, record);

    const sealed = SEALED.has(tag) || isDropDown(element) || (tag === "svg" && !element.querySelector("text, a, [role], foreignObject"));
    const skipped = away && onScreen && !isEmpty(box) && !needed.has(element) && ++searched > MOST_SEARCHED;
    if (/^i?frame$/.test(tag) && !record.mute) record.frame = [...insetOf(element), ...cut(box, clip)];
    const hasParts = !sealed && !skipped && !record.masked;
    if (hasParts && depth >= DEEPEST && element.childElementCount) record.gap = "deep";
    else if (hasParts) {
      const clips = clipsInside(element, style, box, around.clips);
      const folded = tag === "details" && !element.open;
      const dotted = (style.webkitTextSecurity ?? "none") !== "none";
      const keepsSpace = style.whiteSpaceCollapse !== "collapse";
      const struck = around.struck || style.textDecorationLine.includes("line-through") || undefined;
      depth++;
      addParts(element, record, {clips, mute, unseen: unseen || folded || dotted, blocked, keepsSpace, struck});
      depth--;
    }
    if (away && record.parts?.some(part => !part.away)) {
      record.away = false;
      if (onScreen && !record.mute) describe(element, record);
    }
    return record;
  }

  function describe(element, record) {
    const role = plainRole(element), tag = element.localName;
    const mayHost = tag.includes("-") || (role === "" && !element.firstChild && !isEmpty(record.box));
    const sound = mayHost && !shadowOf(element) && !sounded.has(element);
    if (role === undefined || sound) record.asked = asked.push(element);
    if (role !== undefined) record.role = role;
    if (role === "" && sound) sounded.add(element);
    if (role && Object.hasOwn(NAMED_BY_TEXT, tag)) record.name = element.textContent;
    if (element.selected === true) record.selected = true;
    if (element === focus) record.focused = true;
    if (element === modal) record.modal = true;
    if (element.files?.length) record.files = [...element.files].map(it => it.name).join(", ");
    if (isDropDown(element)) record.value = element.selectedOptions[0]?.label ?? "";
    if (isField(element) || isEditor(element)) {
      const value = valueOf(element);
      record.editable = true;
      if (isEditor(element)) record.editor = true;
      if (isMasked(element)) record.masked = true;
      else record.value = value.slice(0, cutAt).toWellFormed();
      if (record.masked || value.length > cutAt) record.length = value.length;
    }
  }

  function addParts(element, record, around) {
    const shadow = shadowOf(element), parts = [];
    if (shadow) shadowRoots.add(shadow);
    let children = childrenOf(element), omitted = 0;
    if (children.length > LONG) {
      const rows = children === element.childNodes ? element.children : [...children].filter(it => it instanceof Element);
      if (rows.length > longest) [children, omitted] = inView(children, rows, around.clips.flow);
    }
    let inRun = false, space = "";
    for (const child of children) {
      if (isText(child) ? inRun : !(child instanceof Element)) continue;
      inRun = isText(child);
      const part = inRun ? ofText(child, around) : ofElement(child, around);
      if (part && space) part.space = space;
      if (part) space = "";
      else if (child.localName === "br") space = "\n";
      else if (inRun && !around.mute && !around.unseen) space += textOf(child, around.keepsSpace).replace(/\S/g, "");
      if (part?.away && onScreen) omitted += part.mute || (part.box && isEmpty(part.box) && !part.omitted) ? 0 : 1;
      else if (part) parts.push(part);
      if (part && child === focus && faulted.has(child) && child.validationMessage && !isMasked(child)) {
        const {number, box, away} = part;
        parts.push({number, side: "fault", role: "alert", name: child.validationMessage, box, away});
      }
    }
    if (!(record.away && onScreen)) {
      parts.unshift(...ofNumber(element, record, around), ...ofStyle(element, "before", record, around));
      parts.push(...ofStyle(element, "after", record, around));
    }
    if (parts.length) record.parts = parts;
    if (omitted) record.omitted = omitted;
    if (gaps && !omitted && isLazy(element)) record.gap = "lazy";
  }

  // A stride whose two ends are on the same side of the pane is passed over.
  function inView(children, rows, clip) {
    const side = row => {
      const box = boxOf(row);
      return isEmpty(box) ? 0 : box[3] <= clip[1] ? -1 : box[1] >= clip[3] ? 1 : 0;
    };
    const kept = [], holding = new Set([...needed].filter(it => parentOf(it) === parentOf(rows[0])));
    let omitted = 0;
    for (let first = 0; first < rows.length; first += STRIDE) {
      const last = Math.min(first + STRIDE, rows.length) - 1, here = side(rows[first]);
      if (here && here === side(rows[last])) {
        omitted += last - first + 1;
        continue;
      }
      for (let at = first; at <= last; at++) {
        holding.delete(rows[at]);
        const before = rows[at].previousSibling, after = rows[at].nextSibling;
        if (!at && before && isText(before)) kept.push(before);
        kept.push(rows[at], ...after && isText(after) ? [after] : []);
      }
    }
    const floating = [...holding].filter(it => !side(it));
    return [[...kept, ...floating], omitted - floating.length];
  }

  let record = null;
  if (top) {
    const around = {clips: clipsAround(top, cut(view ?? wholeView(), wholeView())), blocked: Boolean(modal) && !holds(modal, top)};
    around.struck = isStruck(parentOf(top)) || undefined;
    record = isText(top) ? ofText(top, around) : ofElement(top, around);
  }
  const title = document.title || location.origin.replace("null", "") + location.pathname.slice(0, 80);
  return [JSON.stringify({record, title, view: wholeView(), lens: answers.lens()}), ...asked];
}

about.isOption = element => element.localName === "option";

about.rowsClaimed = element => Math.max(Math.floor(element.ariaRowCount ?? element.ariaSetSize) || 0, 0);

answers.spans = numbers => numbers.map(nodeOf).map(cell => {
  const size = (own, told) => Math.max(own ?? (Math.floor(told) || 1), 1);
  const row = cell?.parentElement;
  // No cell reaches beyond its group of rows, and one that spans 0 rows reaches to its end.
  const left = row?.sectionRowIndex >= 0 ? row.parentElement.rows.length - row.sectionRowIndex : Infinity;
  const rows = cell?.rowSpan === 0 ? 65534 : size(cell?.rowSpan, cell?.ariaRowSpan);
  return [Math.min(rows, left), size(cell?.colSpan, cell?.ariaColSpan)];
});

// The numbers of the matches that a survey has listed, or the reason for giving none.
answers.query = (selector, guardAll) => {
  try {
    document.createDocumentFragment().querySelector(selector);
  } catch {
    return "malformed";
  }
  const roots = [document, ...shadowRoots];
  const all = wanted => roots.flatMap(root => [...root.querySelectorAll(wanted)]);
  // Frameworks copy a field's text to its attribute, where a selector could spell it out.
  const spelt = selector.replace(/\/\*.*?\*\//gs, "")
    .replace(/\\([0-9a-f]{1,6})\s?/gi, (_, code) => String.fromCharCode(parseInt(code, 16))).replaceAll("\\", "");
  if (/[[|]\s*value\s*[~|^$*]?=/i.test(spelt)) {
    const secret = it => isField(it) && it.getAttribute("value") && (guardAll || isMasked(it));
    if (all("input[value]").some(secret)) return "secret";
  }
  return all(selector).map(it => numbers.get(it)).filter(Boolean);
};

about.text = element => isMasked(element) ? null : valueOf(element).toWellFormed();
about.options = select => !isDropDown(select) ? []
  : [...select.options].filter(it => !it.hidden).map(it => [numberOf(it), it.label, it.matches(":disabled")]);
about.limits = element => {
  const usual = element.type === "range" || element.role === "slider" ? [0, 100] : [];
  return [element.min || element.ariaValueMin, element.max || element.ariaValueMax]
    .map((it, end) => it ? Number(it) : usual[end] ?? null);
};
