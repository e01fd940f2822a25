// A formula, as playground/publish/maths.py marks it. Until KaTeX has arrived, it shows its TeX.
import { engineUrl } from "../course";
import { Component, h } from "../dom";
import { addToPage, once } from "../runtime/download";

declare global {
  interface Window {
    drawPlaygroundMaths(tex: string, host: HTMLElement, displayMode: boolean): void;
  }
}

const loadKatex = once((src: string) =>
  Promise.all([
    addToPage(h("script", { src })),
    addToPage(h("link", { rel: "stylesheet", href: engineUrl("mathsStyle") })),
  ]),
);

export class Maths extends Component {
  protected mount(): void {
    if (this.childElementCount) return; // a copy of one that is drawn
    const draw = () => window.drawPlaygroundMaths(this.textContent ?? "", this, this instanceof MathsBlock);
    loadKatex(engineUrl("maths")).then(draw, () => {});
  }
}

export class MathsBlock extends Maths {}
