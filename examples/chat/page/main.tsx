// Opens the chat that the address names: /chats/ID.
import { createRoot } from "react-dom/client";
import { App } from "./app.js";
import { Session } from "./state/session.js";

const session = new Session(location.pathname.slice("/chats/".length));

createRoot(document.getElementById("app") as HTMLElement).render(<App session={session} />);
