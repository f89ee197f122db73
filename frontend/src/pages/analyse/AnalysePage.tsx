import { Page } from "@/ui";

export function AnalysePage() {
  return <Page title="Analyse" />;
}
