// Inputs bound to names of the example.
import { h, inline } from "../dom";
import type { Control } from "../generated/specs";
import { parseJson } from "../storage/format";

type Value = Control["value"];

interface Widget {
  input: HTMLElement;
  readout?: HTMLElement;
  get(): Value;
  set(value: Value): void;
}

function widget(control: Control): Widget {
  if (control.kind === "menu") {
    const options = control.options ?? [];
    const input = h("select", {}, ...options.map((option) => h("option", {}, String(option))));
    const set = (value: Value) => Object.assign(input, { selectedIndex: Math.max(0, options.indexOf(value)) });
    return { input, set, get: () => options[input.selectedIndex] ?? control.value };
  }
  if (control.kind === "tick") {
    const input = h("input", { type: "checkbox" });
    return { input, get: () => input.checked, set: (value) => Object.assign(input, { checked: value === true }) };
  }
  if (control.kind === "text") {
    const input = h("input", { type: "text", autocomplete: "off", enterkeyhint: "go" });
    return { input, get: () => input.value, set: (value) => input.value !== value && Object.assign(input, { value }) };
  }
  const input = h("input", { type: "range", min: control.min ?? 0, max: control.max ?? 0, step: control.step });
  const readout = h("span", { class: "pg-readout", "aria-hidden": "true" });
  const set = (value: Value) => {
    input.value = String(value);
    readout.textContent = input.value;
  };
  return { input, readout, set, get: () => input.valueAsNumber };
}

export const savedValue = (saved: string[], name: string): unknown =>
  parseJson(saved.find((entry) => entry.startsWith(`${name}=`))?.slice(name.length + 1) ?? null);

export class Controls {
  private readonly widgets: [Control, Widget][];

  /** `onChange` gets every value as "name=JSON", to save. */
  constructor(
    host: HTMLElement,
    controls: Control[],
    private readonly onChange: (saved: string[]) => void,
    onRun: () => void,
  ) {
    this.widgets = controls.map((control) => [control, widget(control)]);
    for (const [control, { input, readout }] of this.widgets) {
      host.append(h("label", { class: "pg-control" }, h("span", {}, ...inline(control.label)), input, readout));
      input.addEventListener("input", () => {
        this.save();
        if (control.kind !== "text") onRun();
      });
      input.addEventListener("keydown", (event) => event.key === "Enter" && !event.isComposing && onRun());
    }
  }

  get values(): Record<string, Value> {
    return Object.fromEntries(this.widgets.map(([{ name }, { get }]) => [name, get()]));
  }

  get changed(): boolean {
    return this.widgets.some(([{ value }, { get }]) => get() !== value);
  }

  /** Sets and saves the controls of these names, and runs nothing. */
  set(values: Record<string, Value>): void {
    for (const [{ name }, { set }] of this.widgets) if (Object.hasOwn(values, name)) set(values[name] as Value);
    this.save();
  }

  restore(saved: string[]): void {
    for (const [{ name, value }, { set }] of this.widgets) set((savedValue(saved, name) ?? value) as Value);
  }

  private save(): void {
    this.onChange(this.widgets.map(([{ name }, { get }]) => `${name}=${JSON.stringify(get())}`));
  }
}
