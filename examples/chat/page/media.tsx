// What a message has beside text and calls: files, and what a provider did on its own side.
import type { Part } from "llmweave/client";
import { memo } from "react";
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

export function Rows({ rows }: { rows: Iterable<[string, string]> }) {
  return (
    <dl>
      {Array.from(rows, ([key, value], index) => (
        <div key={index}>
          <dt>{key}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Members that only tie a provider's blocks together. */
const LABEL = /^(type|name|signature|(.*_)?id)$/;
const NESTED = /^(input|content|arguments|args|action)$/;

/** Each provider has its own blocks, such as searches and code runs, so their members are shown as they are. */
const ProviderBlock = memo(({ type, json }: { type: string; json: string }) => {
  const members = argumentRows(json);
  const name = members.get("name") ?? type;
  // Code and its output are often one level down, where their line breaks are still escaped.
  const rows = [...members]
    .filter(([key]) => !LABEL.test(key))
    .flatMap((row) => (NESTED.test(row[0]) && row[1].startsWith("{") ? [...argumentRows(row[1])] : [row]));
  return (
    <details className="call provider" open={/code/i.test(name)}>
      <summary>
        <code>{name}</code> <span className="state">At the provider</span>
      </summary>
      <Rows rows={rows} />
    </details>
  );
});

export function OtherPart({ part }: { part: Part }) {
  const { inlineData, fileData, providerBlock, executableCode, codeExecutionResult } = part;
  if (inlineData) return <InlineFile {...inlineData} />;
  if (fileData) return <Link href={fileData.fileUri}>{fileData.fileUri}</Link>;
  if (providerBlock) return <ProviderBlock {...providerBlock} />;
  if (executableCode) return <ProviderBlock type="executableCode" json={JSON.stringify(executableCode)} />;
  if (!codeExecutionResult) return null;
  return <ProviderBlock type="codeExecutionResult" json={JSON.stringify(codeExecutionResult)} />;
}
