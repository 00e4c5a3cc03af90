"use strict";

// A long source is a script of its own, which hands its text to the element that loaded it.
function sourceOf(button) {
  if (!button.dataset.script) {
    return Promise.resolve(button.parentElement.querySelector("code").textContent);
  }
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.onload = script.onerror = () => {
      script.remove();
      if (script.source) resolve(script.source);
      else reject(new Error(`${button.dataset.script} is missing`));
    };
    script.src = button.dataset.script;
    document.head.append(script);
  });
}

async function copy(source) {
  try {
    // Safari allows a write only during the click, so it gets the promise of the text.
    const blob = source.then((text) => new Blob([text], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  } catch {
    // A page that is served over plain HTTP has only the older way.
    const text = await source;
    document.oncopy = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    const copied = document.execCommand("copy");
    document.oncopy = null;
    if (!copied) throw new Error("the browser refused");
  }
}

for (const button of document.querySelectorAll(".source > button")) {
  let timer;
  const show = (word, message) => {
    button.textContent = button.dataset.state = word;
    document.getElementById("/status").textContent = button.title = message;
  };
  button.hidden = false;
  button.onclick = async () => {
    clearTimeout(timer);
    try {
      await copy(sourceOf(button));
      show("Copied", `Copied ${button.parentElement.querySelector("summary span").textContent}`);
      timer = setTimeout(show, 2000, "Copy", "");
    } catch (error) {
      show("Failed", `Could not copy: ${error.message}`);
      button.parentElement.querySelector("details").open = true;
    }
  };
}

for (const button of document.querySelectorAll(".frames > button")) {
  const picture = button.closest("article").querySelector(".plate img");
  const links = button.parentElement.querySelectorAll("a");
  const slides = button.dataset.slides.split(" ");
  const finished = picture.src;
  let timer = null;
  // With no index, it shows the finished figure again.
  const show = (index) => {
    picture.src = slides[index] ?? finished;
    links.forEach((link, n) => (link.ariaCurrent = n === index ? "step" : null));
  };
  const play = (index) => {
    const next = (index + 1) % slides.length;
    show(index);
    new Image().src = slides[next]; // Loads it in time.
    timer = setTimeout(play, 1000 * button.dataset.seconds, next);
  };
  button.hidden = false;
  button.onclick = () => {
    const wasPlaying = button.textContent === "Stop";
    button.textContent = wasPlaying ? "Play" : "Stop";
    clearTimeout(timer);
    if (wasPlaying) show();
    else play(0);
  };
}
