// A formula, as playground/publish/maths.py marks it. Until KaTeX has arrived, it shows its TeX.
import { Component } from "../dom";
import { loadEngineFile } from "../runtime/download";

declare global {
  interface Window {
    drawPlaygroundMaths(tex: string, host: HTMLElement, displayMode: boolean): void;
  }
}

export class Maths extends Component {
  protected mount(): void {
    if (this.childElementCount) return; // a copy of one that is drawn
    const draw = () => window.drawPlaygroundMaths(this.textContent ?? "", this, this instanceof MathsBlock);
    Promise.all([loadEngineFile("maths"), loadEngineFile("mathsStyle")]).then(draw, () => {});
  }
}

export class MathsBlock extends Maths {}
