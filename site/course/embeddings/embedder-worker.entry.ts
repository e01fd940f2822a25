// Runs all-MiniLM-L6-v2, off the main thread. examples/ragkit/minilm.py does the same in a terminal.
import { Tokenizer } from "@huggingface/tokenizers";
import { expose } from "comlink";
import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";
import { maxTokens } from "../../../examples/ragkit/minilm.json";
import type { ModelWorker, Parts } from "./model";

let tokenizer: Tokenizer;
let session: InferenceSession;

async function load(parts: Parts): Promise<void> {
  // Given its bytes and one thread, the runtime fetches no .mjs file and needs no isolation headers.
  env.wasm.wasmBinary = parts.runtime;
  env.wasm.numThreads = 1;
  env.logLevel = "error";
  tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(parts.tokenizer)), {});
  session = await InferenceSession.create(new Uint8Array(parts.weights));
}

async function embed(text: string): Promise<Float32Array> {
  const { ids } = tokenizer.encode(text);
  // This tokenizer does not truncate. The last token marks the end, and must stay.
  if (ids.length > maxTokens) ids.splice(maxTokens - 1, ids.length - maxTokens);
  const tensor = (values: number[]) => new Tensor("int64", BigInt64Array.from(values, BigInt), [1, ids.length]);
  const { last_hidden_state: states } = await session.run({
    input_ids: tensor(ids),
    attention_mask: tensor(ids.map(() => 1)),
    token_type_ids: tensor(ids.map(() => 0)),
  });
  return meanDirection(states?.data as Float32Array, ids.length);
}

/** The mean of the tokens' vectors, scaled to length 1. */
function meanDirection(states: Float32Array, tokens: number): Float32Array {
  const sum = new Float32Array(states.length / tokens);
  states.forEach((value, index) => {
    sum[index % sum.length] = (sum[index % sum.length] ?? 0) + value;
  });
  const length = Math.hypot(...sum);
  return sum.map((value) => value / length);
}

// Texts take turns, since a session cannot start a run while another is under way.
let queue: Promise<unknown> = Promise.resolve();

function embedInTurn(text: string): Promise<Float32Array> {
  const vector = queue.then(() => embed(text));
  queue = vector;
  return vector;
}

expose({ load, embed: embedInTurn } satisfies ModelWorker);
