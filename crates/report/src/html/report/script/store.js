// The packed index and texts. A text is HTML that the program has escaped.
const chunks = document.querySelectorAll("script.chunk");

function unpack(script) {
  const characters = atob(script.textContent);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

// Each chunk is unpacked once for all the references.
async function storedTexts(references) {
  const unpacked = new Map();
  for (const [chunk] of references) {
    if (!unpacked.has(chunk)) unpacked.set(chunk, await unpack(chunks[chunk]));
  }
  return references.map(([chunk, place]) => unpacked.get(chunk)[place]);
}

const { runs, tasks } = await unpack(document.getElementById("index"));
const runsByLetter = new Map(runs.map((run) => [run.letter, run]));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function badge(letter) {
  const { colour, name } = runsByLetter.get(letter);
  return element("span", { className: `badge ${colour}`, title: name }, letter);
}

