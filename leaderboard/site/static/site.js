// What every page has: data on demand, state in the address, Copy buttons and ranks.
const ROOT = document.documentElement.dataset.root;
document.documentElement.classList.add("scripted");

const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
const loading = new Map();

// Data comes as scripts, since a page that is opened from a file may fetch nothing else.
function load(path) {
  if (!loading.has(path)) {
    const script = element("script", { src: `${ROOT}${path}.js` });
    const arrival = new Promise((resolve, reject) => {
      script.onload = () => resolve(script.data);
      script.onerror = () => {
        loading.delete(path);
        reject(new Error(`${script.src} could not be loaded`));
      };
    });
    loading.set(path, arrival);
    document.head.append(script);
  }
  return loading.get(path);
}

function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// The address alone holds the state. Controls write to it, and are set from it whenever it is
// reached, so Back cannot leave the two apart. Returns a function that changes the state.
function keepInAddress(form, show) {
  const controls = [...form.querySelectorAll("[name]")];
  function follow() {
    const state = new URLSearchParams(location.search);
    for (const control of controls) {
      const value = state.get(control.name) ?? "";
      if (control.type === "checkbox") control.checked = value !== "";
      else if (control.value !== value) control.value = value;
      if (control.selectedIndex < 0) {
        control.selectedIndex = 0;
        state.delete(control.name);
      }
    }
    show(state);
  }
  function change(values) {
    const url = new URL(location);
    for (const [name, value] of Object.entries(values)) {
      if (value) url.searchParams.set(name, value);
      else url.searchParams.delete(name);
    }
    history.replaceState(null, "", url);
    follow();
  }
  form.addEventListener("input", () => {
    const values = new FormData(form);
    change(Object.fromEntries(controls.map(({ name }) => [name, values.get(name)])));
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", follow);
  addEventListener("popstate", follow);
  follow();
  return change;
}

for (const button of document.querySelectorAll(".command button")) {
  const code = button.parentElement.querySelector("code");
  button.setAttribute("aria-live", "polite");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Plain http has no clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

for (const slot of document.querySelectorAll("[data-rank]")) {
  load("ranks").then((ranks) => {
    const [rank, count, verdict] = ranks[slot.dataset.rank];
    const words = { best: ", the best", tied: ", tied with the best", worse: ", worse than the best" };
    slot.textContent = verdict === "not ranked" ? "Not ranked" : `Rank ${rank} of ${count}${words[verdict] ?? ""}`;
  });
}

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
}
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
