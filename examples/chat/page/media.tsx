// What a message has beside text and calls: files, and what a provider did on its own side.
import type { Part } from "llmweave/client";
import { argumentRows } from "./argument-rows.js";
import { Link } from "./text/elements.js";

interface FileProps {
  mimeType?: string;
  data?: string;
  displayName?: string;
}

/** Its bytes are in the message, so showing it fetches nothing. */
export function InlineFile({ mimeType = "application/octet-stream", data = "", displayName }: FileProps) {
  const url = `data:${mimeType};base64,${data}`;
  if (mimeType.startsWith("image/"))
    return <img className="picture" src={url} alt={displayName ?? "A picture"} />;
  return (
    <a href={url} download={displayName ?? "file"}>
      {displayName ?? `A file (${mimeType})`}
    </a>
  );
}

export function Rows({ json }: { json: string }) {
  return (
    <dl>
      {Array.from(argumentRows(json), ([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Each provider has its own blocks, such as searches and code runs, so their members are shown as they are. */
function ProviderBlock({ type, json }: { type: string; json: string }) {
  const name = argumentRows(json).get("name") ?? type;
  const isCode = /code/i.test(name);
  return (
    <details className="call provider" open={isCode}>
      <summary>
        <code>{name}</code> <span className="state">At the provider</span>
      </summary>
      <Rows json={json} />
    </details>
  );
}

export function OtherPart({ part }: { part: Part }) {
  const { inlineData, fileData, providerBlock, executableCode, codeExecutionResult } = part;
  if (inlineData) return <InlineFile {...inlineData} />;
  if (fileData) return <Link href={fileData.fileUri}>{fileData.fileUri}</Link>;
  if (providerBlock) return <ProviderBlock {...providerBlock} />;
  if (executableCode) return <ProviderBlock type="executableCode" json={JSON.stringify(executableCode)} />;
  if (!codeExecutionResult) return null;
  return <ProviderBlock type="codeExecutionResult" json={JSON.stringify(codeExecutionResult)} />;
}
