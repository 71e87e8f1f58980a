// A model's text. react-markdown builds elements and never parses HTML, so tags are shown as text.
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const PLUGINS = [remarkGfm];

/** An address is the model's word, and may be `javascript:` or a path on this server. */
export function Link({ href = "", children }: { href?: string | undefined; children?: ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: Link,
  // Loading an image would send whatever the model put in its address, with no click.
  img: ({ src, alt }) => <Link href={String(src)}>{alt || "Image"}</Link>,
};

export const Markdown = memo(({ text }: { text: string }) => (
  <div className="markdown">
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  </div>
));

/** The words without their markup, to be read aloud. */
export const PlainText = memo(({ text }: { text: string }) => (
  <ReactMarkdown remarkPlugins={PLUGINS} allowedElements={[]} unwrapDisallowed>
    {text}
  </ReactMarkdown>
));
