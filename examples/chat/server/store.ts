// Chats and notes in SQLite. libsql is a build of it whose binaries come from the npm registry alone;
// Node 20 has no node:sqlite, and better-sqlite3 downloads or compiles its own.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import Database from "libsql";
import { type ChatMessage, messageFromJSON } from "llmweave";
import type { ChatSummary } from "../protocol.js";

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS chats (id TEXT PRIMARY KEY, title TEXT NOT NULL, updated_at INTEGER NOT NULL);
  CREATE TABLE IF NOT EXISTS messages (
    chat_id TEXT NOT NULL REFERENCES chats,
    position INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (chat_id, position)
  );
  CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL, text TEXT NOT NULL);`;

const TITLE_LENGTH = 80;
const LOCKED_PAUSE_MS = 250;

type Messages = readonly ChatMessage[];

const titleOf = ([first]: Messages) => first?.text || "An image";

export class Store {
  readonly #database: Database.Database;

  constructor(path: string) {
    this.#database = new Database(path);
    this.#database.exec(SCHEMA);
  }

  chats(): ChatSummary[] {
    const query = this.#database.prepare("SELECT id, title FROM chats ORDER BY updated_at DESC");
    return query.all() as ChatSummary[];
  }

  messages(chatId: string): ChatMessage[] {
    const query = this.#database.prepare("SELECT json FROM messages WHERE chat_id = ? ORDER BY position");
    const rows = query.all(chatId) as { json: string }[];
    // A page and the server know a message by its id, which older chats lack.
    return rows.map(({ json }, at) => messageFromJSON({ id: `message-${at}`, ...JSON.parse(json) }));
  }

  /** Stores a chat's messages from `from` on, and each of `copies` as a chat of its own. */
  save(chatId: string, messages: Messages, from: number, copies: readonly Messages[]): void {
    this.#write(() => {
      for (const copy of copies) this.#put(randomUUID(), `Before an edit: ${titleOf(copy)}`, copy, 0);
      this.#put(chatId, titleOf(messages), messages, from);
    });
  }

  /** Gives the note's number. It waits while the database is locked. */
  async addNote(title: string, text: string, signal: AbortSignal): Promise<number> {
    const insert = this.#database.prepare("INSERT INTO notes (title, text) VALUES (?, ?)");
    for (;;) {
      try {
        return this.#write(() => Number(insert.run(title, text).lastInsertRowid));
      } catch (error) {
        if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
        await sleep(LOCKED_PAUSE_MS, undefined, { signal });
      }
    }
  }

  #put(chatId: string, title: string, messages: Messages, from: number): void {
    const database = this.#database;
    database
      .prepare(
        `INSERT INTO chats VALUES (?, substr(?, 1, ${TITLE_LENGTH}), ?)
         ON CONFLICT DO UPDATE SET title = excluded.title, updated_at = excluded.updated_at`,
      )
      .run(chatId, title, Date.now());
    database.prepare("DELETE FROM messages WHERE chat_id = ? AND position >= ?").run(chatId, from);
    const insert = database.prepare("INSERT INTO messages VALUES (?, ?, ?)");
    for (let at = from; at < messages.length; at++) insert.run(chatId, at, JSON.stringify(messages[at]));
  }

  /** It takes the lock first: a statement that meets a lock stays open, and fails the next commits too. */
  #write<Result>(statements: () => Result): Result {
    return this.#database.transaction(statements).immediate();
  }
}
