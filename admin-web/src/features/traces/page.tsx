import { useQuery } from "@tanstack/react-query";
import { Route, Search, SearchX } from "lucide-react";
import type { Schemas } from "@/api/client";
import { readQuery } from "@/api/resources";
import { Page } from "@/kit/page";
import { Empty, Loaded, Notice } from "@/kit/states";
import { Button } from "@/kit/ui/button";
import { Input } from "@/kit/ui/input";
import { useUrlState } from "@/kit/url-state";
import { Chain } from "./chain";

export default function TracesPage() {
  const [params, change] = useUrlState();
  const q = params.get("q")?.trim() ?? "";
  const query = useQuery({ ...readQuery<Schemas["TraceResult"]>("traces", { q }), enabled: !!q });

  function search(form: HTMLFormElement) {
    const typed = (new FormData(form).get("q") as string).trim();
    if (typed && typed === q) void query.refetch();
    else change({ q: typed }, true);
  }

  return (
    <Page title="Traces">
      <form
        role="search"
        className="flex max-w-2xl gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          search(event.currentTarget);
        }}
      >
        <Input
          key={q}
          name="q"
          aria-label="ID to trace"
          placeholder="Delivery, click, subscriber or transaction ID"
          defaultValue={q}
          maxLength={200}
          autoComplete="off"
          autoFocus={!q}
        />
        <Button type="submit" variant="primary" icon={Search}>
          Trace
        </Button>
      </form>
      {q ? (
        <Loaded query={query}>{(trace) => <Result trace={trace} />}</Loaded>
      ) : (
        <Empty icon={Route} title="Follow one push">
          Paste an ID to see the chain from the source to the postback, with the reason for anything that was
          skipped, failed or not counted.
        </Empty>
      )}
    </Page>
  );
}

function Result({ trace: { matched, chains, truncated } }: { trace: Schemas["TraceResult"] }) {
  if (!chains.length) {
    return (
      <Empty icon={SearchX} title={matched ? "Nothing is stored about it" : "Nothing has this ID"}>
        {matched
          ? `This is one of our ${matched} IDs. Its events are still on their way, or have expired.`
          : "It has to be whole. A transaction ID has to be spelled as the network sent it."}
      </Empty>
    );
  }
  return (
    <>
      <p className="text-muted-foreground">
        Found as a {matched} ID.
        {chains.length > 1 && ` It leads to ${chains.length} subscribers.`}
      </p>
      {truncated && (
        <Notice>
          Only the latest deliveries and postbacks are shown. An older one can be traced by its own ID.
        </Notice>
      )}
      {chains.map((chain, index) => (
        <Chain key={index} chain={chain} />
      ))}
    </>
  );
}
