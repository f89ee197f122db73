import { Page } from "@/ui";

export function ReportPage() {
  return <Page title="Report" />;
}
