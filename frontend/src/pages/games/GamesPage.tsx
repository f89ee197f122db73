import { Page } from "@/ui";

export function GamesPage() {
  return <Page title="Games" />;
}
