// A stand-in for a VTT: chat cards and token bars that stay right through undo, redo and retcon.
// Open it as index.html#service=http://127.0.0.1:8000&encounter=…&ticket=…

const { service, encounter, ticket } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const [status, tokens, chat] = ["status", "tokens", "chat"].map((id) => document.getElementById(id));

const RETRY_MS = 2000;

const rulings = new Map(); // By version. Undoing a retcon brings old ones back, so all are kept.
const cards = new Map(); // By origin, which a retcon keeps.
let batch = []; // The entries that wait for their state.
let after = 0;

function take(entry) {
  for (const version of entry.cancelled ?? []) cards.get(rulings.get(version)?.origin)?.classList.add("cancelled");
  for (const version of entry.restored ?? []) if (rulings.has(version)) showCard(rulings.get(version));
  // An entry that is hidden from this viewer has no kind.
  if (entry.kind === "command") {
    rulings.set(entry.version, entry);
    showCard(entry);
  }
}

function showCard({ origin, replaces, text }) {
  if (!cards.has(origin)) cards.set(origin, chat.appendChild(document.createElement("li")));
  const card = cards.get(origin);
  card.dataset.origin = origin;
  // A retcon makes every later entry again, and most come out as they were.
  card.className = rulings.has(replaces) && rulings.get(replaces).text !== text ? "amended" : "";
  card.textContent = text; // Never innerHTML: it holds what users wrote.
}

function showTokens({ combatants, clock }) {
  tokens.replaceChildren(
    ...Object.entries(combatants).map(([id, { name, health, hp, conditions }]) => {
      const token = document.createElement("li");
      token.dataset.combatant = id;
      token.ariaCurrent = clock.turn?.combatant === id;
      // Of a masked combatant there is no number, only a word.
      token.append(`${name}: ${[hp ? `${hp.max - hp.taken}/${hp.max}` : health, ...conditions].join(", ")}`);
      if (hp) token.append(Object.assign(document.createElement("meter"), { max: hp.max, value: hp.max - hp.taken }));
      return token;
    }),
  );
}

function url(path, query) {
  return `${service.replace(/\/$/, "")}/v1/encounters/${encounter}${path}?${new URLSearchParams({ ticket, ...query })}`;
}

function follow() {
  const stream = new EventSource(url("/stream", { after, state: true }));
  stream.onopen = () => (status.textContent = "Live");
  stream.onmessage = ({ data }) => {
    batch.push(JSON.parse(data));
    after = batch.at(-1).version;
  };
  // A state closes each batch. Drawing only then, a retcon never shows as a rewind and a replay.
  stream.addEventListener("state", ({ data }) => {
    batch.forEach(take);
    batch = [];
    showTokens(JSON.parse(data));
  });
  // The store has lost entries that were sent, as a failover can.
  stream.addEventListener("reset", () => location.reload());
  // EventSource resumes a lost connection by itself, but gives up at any error status, such as a proxy's 502.
  stream.onerror = async () => {
    status.textContent = "Reconnecting…";
    if (stream.readyState !== EventSource.CLOSED) return;
    const answer = await fetch(url("")).catch(() => null);
    if ([401, 404].includes(answer?.status)) status.textContent = (await answer.json()).detail;
    else setTimeout(follow, RETRY_MS);
  };
}

if (service && encounter && ticket) follow();
else status.textContent = "Add #service=…&encounter=…&ticket=… to this page's address.";
addEventListener("hashchange", () => location.reload());
