import { Page } from "@/ui";

export function PlayPage() {
  return <Page title="Play" />;
}
