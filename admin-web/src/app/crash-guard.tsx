import { CircleAlert, RotateCw } from "lucide-react";
import { Component, type ReactNode } from "react";
import { Empty } from "@/kit/states";
import { Button } from "@/kit/ui/button";

interface Props {
  /** The guard tries again when this changes. */
  place?: string;
  children: ReactNode;
}

export class CrashGuard extends Component<Props> {
  override state = { crashed: false };

  static getDerivedStateFromError() {
    return { crashed: true };
  }

  override componentDidUpdate(previous: Props) {
    if (this.state.crashed && previous.place !== this.props.place) this.setState({ crashed: false });
  }

  override render() {
    if (!this.state.crashed) return this.props.children;
    const reload = (
      <Button icon={RotateCw} onClick={() => location.reload()}>
        Reload
      </Button>
    );
    return (
      <Empty icon={CircleAlert} title="This screen could not be shown" action={reload}>
        Push Booster may have been updated since this tab was opened, or the connection dropped. Reload to go
        on.
      </Empty>
    );
  }
}
