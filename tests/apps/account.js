// How a test page tells what has happened to it; the twin of account.py.
const state = {};
let sending = Promise.resolve();

function report(changes) {
  const body = JSON.stringify(Object.assign(state, changes));
  sending = sending.then(() => fetch("/state", {method: "POST", body}));
}

(async function answerBarriers() {
  for (;;) {
    const token = await (await fetch(`/barrier?after=${state.barrier ?? ""}`)).text();
    await new Promise(resolve => setTimeout(resolve, 300));
    report({barrier: token});
  }
})();
