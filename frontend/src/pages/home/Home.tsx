import { Page } from "@/ui";

export function Home() {
  return <Page title="Today" />;
}
