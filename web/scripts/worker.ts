// Runs a scenario off the main thread. It answers with progress (numbers), then one reply (JSON text).
import init, { Job } from "../generated/worker.js";

type Request = [script: string, files: [path: string, text: string, size: number][]];

const ready = init({ module_or_path: new URL("worker_bg.wasm", import.meta.url) });

async function run([script, files]: Request): Promise<string> {
  await ready;
  const job = new Job();
  for (const [path, text, size] of files) {
    job.add_file(path, text, size);
  }
  return job.run(script, (share: number) => {
    postMessage(share);
  });
}

// Listening before the wasm has loaded means that the first request is not lost.
addEventListener("message", (event: MessageEvent<Request>) => {
  run(event.data).then((reply) => {
    postMessage(reply);
  }, reportError);
});
