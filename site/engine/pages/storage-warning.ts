import { t } from "../course";
import { button } from "../dom";
import { progress } from "../progress/slots";
import { toast } from "../toast";
import { downloadProgress } from "./progress";

export function warnOfStorageTrouble(): void {
  const warned = new Set<string>();
  progress.onTrouble = (trouble) => {
    if (warned.has(trouble)) return;
    warned.add(trouble);
    toast(trouble, t(`storage_${trouble}`), button(t("export"), downloadProgress));
  };
}
