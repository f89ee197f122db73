import { Page } from "@/ui";

export function Today() {
  return <Page title="Today" />;
}
