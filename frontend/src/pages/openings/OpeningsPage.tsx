import { Page } from "@/ui";

export function OpeningsPage() {
  return <Page title="Openings" />;
}
