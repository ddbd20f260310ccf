import { Page } from "@/kit/page";
export default function Dashboard() {
  return <Page title="Dashboard">{null}</Page>;
}
