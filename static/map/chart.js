// The map's data: a point for each document, and the topics that name them.

export function bytes(base64) {
  const text = atob(base64);
  const values = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) values[at] = text.charCodeAt(at);
  return values;
}

export async function fetchChart(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The map could not be loaded (${response.status}).`);
  const { topics, ...columns } = await response.json();
  const coordinates = (name) =>
    Float32Array.from(new Uint16Array(bytes(columns[name]).buffer), (value) => value / 65535);
  const byId = new Map(topics.map((topic) => [topic.id, { ...topic, children: [] }]));
  const top = [];
  for (const topic of byId.values()) {
    const parent = byId.get(topic.parent);
    topic.path = [...(parent?.path ?? []), topic];
    (parent?.children ?? top).push(topic);
  }
  return {
    address,
    top,
    byId,
    box: columns.box,
    topics: [...byId.values()],
    x: coordinates("x"),
    y: coordinates("y"),
    keys: new Uint32Array(bytes(columns.keys).buffer),
    homes: new Int16Array(bytes(columns.homes).buffer), // places in `topics`, or -1
  };
}

// Fetches each document's title once.
export function titleStore(address) {
  const known = new Map();
  return {
    get: (key) => known.get(key),
    async fetch(keys) {
      const missing = keys.filter((key) => !known.has(key));
      if (!missing.length) return false;
      const response = await fetch(`${address}?keys=${missing}`);
      if (!response.ok) return false;
      const titles = await response.json();
      for (const key of missing) known.set(key, titles[key] ?? "");
      return true;
    },
  };
}
