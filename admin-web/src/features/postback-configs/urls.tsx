import { Loaded } from "@/kit/states";
import { CodeBlock } from "@/kit/ui/copy";
import { useConfigDetail } from "./resource";

export function PostbackUrls({ configId }: { configId: string }) {
  return (
    <Loaded query={useConfigDetail(configId)} skeleton="h-10">
      {({ urls, signed }) => (
        <div className="space-y-2">
          {!urls.length && (
            <p className="text-muted-foreground">The URL holds a secret, which your role is not shown.</p>
          )}
          {urls.map(({ status, url }) => (
            <div key={url} className="space-y-1">
              {status && <p className="text-xs font-medium">For the status “{status}”</p>}
              <CodeBlock text={url} label="postback URL" />
            </div>
          ))}
          {signed && (
            <p className="text-muted-foreground">
              The network signs each request: HMAC-SHA256 of the query or body, in hex, as the header
              X-Signature or the parameter signature.
            </p>
          )}
        </div>
      )}
    </Loaded>
  );
}
