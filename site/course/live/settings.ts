// What the learner chose, checked. examples/ragkit/providers.py is the terminal's side of this.
import table from "../../../examples/ragkit/providers.json";

export interface Provider {
  label: string;
  /** The name of its wire format in ragkit. */
  wire: string;
  address: string;
  path: string;
  /** Its name for the limit on a reply's length. */
  tokenLimit: string;
  headers: Record<string, string>;
  /** What it needs besides `headers` to answer a page. */
  browserHeaders: Record<string, string>;
}

export const PROVIDERS = table satisfies Record<string, Provider>;

export const RANGES = { maxCalls: [1, 100], timeout: [1, 600] } as const;

export type Typed = Record<"provider" | "address" | "model" | "key" | "maxCalls" | "timeout" | "question", string>;

export interface Settings {
  provider: Provider;
  url: URL;
  model: string;
  key: string;
  maxCalls: number;
  /** Seconds. */
  timeout: number;
  question: string;
}

export class SettingError extends Error {
  constructor(
    readonly field: keyof Typed,
    message: string,
  ) {
    super(message);
  }
}

export const providerNamed = (name: string): Provider => PROVIDERS[name as keyof typeof PROVIDERS];

/** The settings that the fields hold. Throws a SettingError that names the first wrong field. */
export function checked(typed: Typed): Settings {
  const provider = providerNamed(typed.provider);
  const url = endpoint(typed.address, provider);
  const { model, key, question } = typed;
  if (!model) throw new SettingError("model", "Name a model, as the provider's list of models spells it.");
  if (!key && url.protocol === "https:" && url.origin === new URL(provider.address).origin)
    throw new SettingError("key", `${provider.label} needs a key. Make one in your account there, and paste it in.`);
  if (/[^!-~]/.test(key))
    throw new SettingError("key", "The key holds a space or a character that no key has. Copy it again.");
  if (key && url.protocol === "http:" && !/^(localhost|\[::1\]|127(\.\d+){3})$/.test(url.hostname))
    throw new SettingError("address", "Over http, others could read the key. Use https, or leave the key empty.");
  return { provider, url, model, key, question, maxCalls: whole(typed, "maxCalls"), timeout: whole(typed, "timeout") };
}

function endpoint(address: string, { path, address: example }: Provider): URL {
  const wrong = new SettingError("address", `Give an address like ${example}, with no password, ? or #.`);
  if (!/^https?:\/\/[^\s?#@]+$/i.test(address)) throw wrong;
  const base = address.replace(/\/+$/, "");
  try {
    return new URL(base.endsWith(path) ? base : base + path);
  } catch {
    throw wrong;
  }
}

function whole(typed: Typed, field: keyof typeof RANGES): number {
  const [low, high] = RANGES[field];
  const value = Number(typed[field]);
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  const name = field === "maxCalls" ? "The cap on model calls" : "The time-out";
  throw new SettingError(field, `${name} must be a whole number from ${low} to ${high}.`);
}
