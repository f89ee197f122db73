import { Page } from "@/ui";

export function PracticePage() {
  return <Page title="Practice" />;
}
