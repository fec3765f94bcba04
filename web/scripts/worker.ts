// Runs a scenario off the main thread. It answers with progress (numbers), then one reply (JSON text).
import init, { Job } from "../generated/worker.js";

type File = [path: string, text: string, size: number];
type Request = [script: string, version: string, query: number | undefined, files: File[]];

const ready = init({ module_or_path: new URL("worker_bg.wasm", import.meta.url) });

async function run([script, version, query, files]: Request): Promise<string> {
  await ready;
  const job = new Job();
  for (const [path, text, size] of files) {
    job.add_file(path, text, size);
  }
  return job.run(script, version, query, (share: number) => {
    postMessage(share);
  });
}

// Listening before the wasm has loaded means that the first request is not lost.
addEventListener("message", (event: MessageEvent<Request>) => {
  run(event.data).then((reply) => {
    postMessage(reply);
  }, reportError);
});
