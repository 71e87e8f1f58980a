// Opens the chat that the address names: /chats/ID.
import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import { openSession } from "./session.js";

const root = createRoot(document.getElementById("app") as HTMLElement);

openSession(location.pathname.slice("/chats/".length)).then(
  (session) => root.render(<App session={session} />),
  (error) => {
    console.error(error);
    root.render(<p role="alert">This chat could not be opened. Reload the page to try again.</p>);
  },
);
