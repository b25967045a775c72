import { Card } from "../shared/Card";

export function OrderView() {
  return <Card title="Orders" subtitle="" />;
}
