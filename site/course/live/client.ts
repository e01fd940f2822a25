// The requests of one live run. Python chooses what is said; where it goes, and with what key, is settled here.
import * as v from "valibot";
import type { Settings } from "./settings";

const MAX_TOKENS = 4096;
const MAX_REQUEST_CHARACTERS = 200_000;
const RETRIES = 2;
const LONGEST_WAIT = 60;
// Below this a key is a placeholder, such as "x", and hiding it would mangle the reply.
const SHORTEST_SECRET = 8;

// Any other field is dropped, so a run cannot pick a model, or a tool that the provider runs and charges for.
const described = { name: v.string(), description: v.optional(v.string()) };
const AgentRequest = v.object({
  system: v.optional(v.string()),
  messages: v.array(v.unknown()),
  tools: v.optional(
    v.array(
      v.union([
        v.object({ ...described, input_schema: v.unknown() }),
        v.object({ type: v.literal("function"), function: v.object({ ...described, parameters: v.unknown() }) }),
      ]),
    ),
  ),
  max_tokens: v.optional(v.number()),
  max_completion_tokens: v.optional(v.number()),
});

interface Answer {
  status: number;
  /** Seconds, if the service gave them and lets a page read them. */
  retryAfter: number | undefined;
  /** The JSON, with the key taken out; undefined if it was not JSON. */
  body: unknown;
}

/** Sends one run's requests to the chosen model, with retries, a time-out and a cap on calls. */
export class LiveClient {
  /** Requests made, retries included. */
  calls = 0;

  constructor(
    private readonly settings: Settings,
    private readonly notify: (message: string) => void,
  ) {}

  /** Sends a request and returns the response's JSON. Rejects with a message that gives the cause and the cure. */
  async send(request: unknown, signal: AbortSignal): Promise<unknown> {
    const body = this.body(request);
    let answer = await this.post(body, signal);
    for (let attempt = 1; attempt <= RETRIES && mayPass(answer.status); attempt++) {
      const wait = answer.retryAfter ?? 2 ** attempt;
      if (wait > LONGEST_WAIT || this.calls >= this.settings.maxCalls) break;
      this.notify(`The service answered ${answer.status}. Trying again in ${wait} s.`);
      await pause(wait, signal);
      answer = await this.post(body, signal);
    }
    if (answer.status !== 200) throw new Error(this.explain(answer));
    if (answer.body === undefined)
      throw new Error(`${this.settings.url} did not answer with JSON. Check that this is the address of the API.`);
    return answer.body;
  }

  private body(request: unknown): string {
    const parsed = v.safeParse(AgentRequest, request);
    if (!parsed.success) throw new Error("The agent made a request that is not a conversation. Reset its files.");
    const { max_tokens, max_completion_tokens, ...said } = parsed.output;
    const { model, provider } = this.settings;
    const limit = Math.min(max_tokens ?? max_completion_tokens ?? MAX_TOKENS, MAX_TOKENS);
    const body = JSON.stringify({ ...said, model, [provider.tokenLimit]: limit });
    if (body.length <= MAX_REQUEST_CHARACTERS) return body;
    throw new Error("The conversation has grown too long to send from here. Use shorter documents, or a terminal.");
  }

  private async post(body: string, signal: AbortSignal): Promise<Answer> {
    const { url, key, provider, maxCalls, timeout } = this.settings;
    if (this.calls >= maxCalls)
      throw new Error(`Stopped at the cap of ${maxCalls} model calls. Raise it to go further.`);
    this.notify(`Model call ${++this.calls} of at most ${maxCalls}, to ${url.host}.`);
    const deadline = AbortSignal.timeout(timeout * 1000);
    try {
      const response = await fetch(url, {
        method: "POST",
        headers: {
          "content-type": "application/json",
          ...provider.headers,
          ...provider.browserHeaders,
          ...(key && { authorization: `Bearer ${key}` }),
        },
        body,
        signal: AbortSignal.any([signal, deadline]),
        redirect: "manual",
        credentials: "omit",
        referrerPolicy: "no-referrer",
        cache: "no-store",
      });
      const retryAfter = seconds(response.headers.get("retry-after"));
      return { status: response.status, retryAfter, body: withoutKey(await response.text(), key) };
    } catch {
      if (deadline.aborted)
        throw new Error(
          `No reply from ${url.host} within ${timeout} s. Try again, or raise the time-out: a local model can be slow to load.`,
        );
      // Name both causes: a browser reports a CORS refusal and a server that is down in the same way.
      throw new Error(
        `Could not reach ${url.host}: it is not running, or it does not accept requests from this page (CORS). ` +
          `Check the address, then allow the origin ${location.origin} on the server (for Ollama, in OLLAMA_ORIGINS) ` +
          "and allow local network access if the browser asks. A provider may also answer a wrong key this way. " +
          "From a terminal, --live needs no such permission.",
      );
    }
  }

  private explain({ status, retryAfter, body }: Answer): string {
    // Without the service's own words, which may quote part of the key.
    if (status === 401) return "The key was refused (401). Paste a whole, current key for this provider.";
    if (status === 0) return "The address redirects, and the key is not sent on. Give the address that it leads to.";
    const wait = retryAfter ? `${retryAfter} s` : "a minute";
    const problems: Record<number, string> = {
      403: "The key may not do this (403). Check that its account has access to the model.",
      404: `Nothing was found at ${this.settings.url} (404). Check the model's name and the address.`,
      429: `The rate limit was reached (429). Wait ${wait} and run it again, or check the account's credit.`,
    };
    const problem =
      problems[status] ??
      (status >= 500
        ? `The service failed or is overloaded (${status}). Try again later.`
        : `The request was refused (${status}). Check the model's name, and that it can use tools.`);
    const error = (body as { error?: { message?: unknown } } | undefined)?.error;
    const said = error?.message ?? error;
    return typeof said === "string" ? `${problem} The service said: ${said.slice(0, 300)}` : problem;
  }
}

const mayPass = (status: number) => [408, 409, 429].includes(status) || status >= 500;

/** The seconds to wait. Retry-After holds either a number of seconds or a date. */
function seconds(header: string | null): number | undefined {
  if (!header) return undefined;
  const wait = Number.isNaN(Number(header)) ? (Date.parse(header) - Date.now()) / 1000 : Number(header);
  return Number.isFinite(wait) ? Math.max(0, Math.ceil(wait)) : undefined;
}

function withoutKey(text: string, key: string): unknown {
  try {
    // Write the JSON out afresh before looking for the key, since escapes could spell it in many ways.
    const plain = JSON.stringify(JSON.parse(text));
    return JSON.parse(
      key.length < SHORTEST_SECRET ? plain : plain.replaceAll(JSON.stringify(key).slice(1, -1), "[key]"),
    );
  } catch {
    return undefined;
  }
}

function pause(wait: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    setTimeout(resolve, wait * 1000);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
