// Chats and notes in SQLite. libsql is a build of it whose binaries come from the npm registry alone;
// Node 20 has no node:sqlite, and better-sqlite3 downloads or compiles its own.
import Database from "libsql";
import { type ChatMessage, messageFromJSON } from "llmweave";
import type { ChatSummary } from "../protocol.js";

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  CREATE TABLE IF NOT EXISTS chats (id TEXT PRIMARY KEY, title TEXT NOT NULL, updated_at INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS messages (
    chat_id TEXT NOT NULL REFERENCES chats,
    position INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (chat_id, position)
  );
  CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL, text TEXT NOT NULL);`;

const TITLE_LENGTH = 80;
const LISTED_CHATS = 50;

export class Store {
  readonly #database: Database.Database;

  constructor(path: string) {
    this.#database = new Database(path);
    this.#database.exec(SCHEMA);
  }

  recentChats(): ChatSummary[] {
    const query = this.#database.prepare("SELECT id, title FROM chats ORDER BY updated_at DESC LIMIT ?");
    return query.all(LISTED_CHATS) as ChatSummary[];
  }

  messages(chatId: string): ChatMessage[] {
    const query = this.#database.prepare("SELECT json FROM messages WHERE chat_id = ? ORDER BY position");
    return (query.all(chatId) as { json: string }[]).map(({ json }) => messageFromJSON(json));
  }

  /** Stores a chat's messages. Those before `from` are stored already. */
  save(chatId: string, messages: readonly ChatMessage[], from: number): void {
    const database = this.#database;
    const insert = database.prepare("INSERT INTO messages VALUES (?, ?, ?)");
    database.transaction(() => {
      database
        .prepare(
          `INSERT INTO chats VALUES (?, substr(?, 1, ${TITLE_LENGTH}), ?)
           ON CONFLICT DO UPDATE SET updated_at = excluded.updated_at`,
        )
        .run(chatId, messages[0]?.text ?? "", Date.now());
      database.prepare("DELETE FROM messages WHERE chat_id = ? AND position >= ?").run(chatId, from);
      for (let at = from; at < messages.length; at++) insert.run(chatId, at, JSON.stringify(messages[at]));
    })();
  }

  /** Returns the note's number. */
  addNote(title: string, text: string): number {
    const insert = this.#database.prepare("INSERT INTO notes (title, text) VALUES (?, ?)");
    return Number(insert.run(title, text).lastInsertRowid);
  }
}
