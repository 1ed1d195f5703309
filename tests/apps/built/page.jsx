// Each part reports its own model, which an edit of the DOM alone would not reach.
import { EditorView as CodeView, basicSetup } from "codemirror";
import { baseKeymap } from "prosemirror-commands";
import { keymap } from "prosemirror-keymap";
import { schema } from "prosemirror-schema-basic";
import { EditorState } from "prosemirror-state";
import { EditorView } from "prosemirror-view";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

function Form() {
  const [values, setValues] = useState({
    city: "Oslo", pin: "", digits: "", fruit: "Apple", level: "5", day: "", agreed: false, trusted: true,
  });
  useEffect(() => void report(values), [values]);
  const bind = (key, clean = it => it) => ({
    value: values[key],
    onChange: ({ target, nativeEvent }) =>
      setValues({ ...values, [key]: clean(target.value), trusted: values.trusted && nativeEvent.isTrusted }),
  });
  return <>
    <label>City <input {...bind("city")} /></label>
    <label>Pin <input type="password" {...bind("pin")} /></label>
    <label>Digits <input {...bind("digits", it => it.replace(/\D/g, ""))} /></label>
    <label>Fruit <select {...bind("fruit")}>
      <option>Apple</option><option disabled>Fig</option><option>Pear</option>
    </select></label>
    <label>Level <input type="range" max="10" {...bind("level")} /></label>
    <label>Day <input type="date" {...bind("day")} /></label>
    <label><input type="checkbox" checked={values.agreed} style={{ position: "absolute", left: -9999 }}
                  onChange={() => setValues({ ...values, agreed: !values.agreed })} /> Agreed</label>
    <p>Going to {values.city}, level {values.level}</p>
  </>;
}

createRoot(document.getElementById("form")).render(<Form />);

const paragraph = text => schema.node("paragraph", null, schema.text(text));
const prose = new EditorView(document.getElementById("prose"), {
  state: EditorState.create({
    doc: schema.node("doc", null, [paragraph("One"), paragraph("Two")]),
    plugins: [keymap(baseKeymap)],
  }),
  attributes: { "aria-label": "Story" },
  dispatchTransaction(change) {
    prose.updateState(prose.state.apply(change));
    report({ story: prose.state.doc.textBetween(0, prose.state.doc.content.size, "\n") });
  },
});

// Far more lines than it draws.
new CodeView({
  parent: document.getElementById("code"),
  doc: Array.from({ length: 500 }, (_, line) => `line ${line}`).join("\n"),
  extensions: [
    basicSetup,
    CodeView.contentAttributes.of({ "aria-label": "Source" }),
    CodeView.updateListener.of(update => update.docChanged && report({ source: update.state.doc.toString() })),
  ],
});
