// How a test page tells what has happened to it; the twin of account.py.
const state = {};
let sending = Promise.resolve(), sent;

function report(changes) {
  Object.assign(state, changes);
  sending = sending.then(() => {
    const body = JSON.stringify(state);
    if (body !== sent) return fetch("/state", {method: "POST", body: sent = body});
  });
}

(async function answerBarriers() {
  for (;;) {
    const token = await (await fetch(`/barrier?after=${state.barrier ?? ""}`)).text();
    await new Promise(resolve => setTimeout(resolve, 300));
    report({barrier: token});
  }
})();
