-- A database that the example wrote at commit 71eb6d7.
CREATE TABLE chats (id TEXT PRIMARY KEY, title TEXT NOT NULL, updated_at INTEGER NOT NULL);
CREATE TABLE messages (
    chat_id TEXT NOT NULL REFERENCES chats,
    position INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (chat_id, position)
  );
CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL, text TEXT NOT NULL);
INSERT INTO chats VALUES ('waiting', 'Note the time.', 1798678123140);
INSERT INTO chats VALUES ('cut', 'Note two.', 1798678124373);
INSERT INTO messages VALUES ('waiting', 0, '{"llmweave":1,"role":"user","parts":[{"text":"Note the time."}]}');
INSERT INTO messages VALUES ('waiting', 1, '{"llmweave":1,"role":"assistant","parts":[{"text":"Hm.","thought":true},{"functionCall":{"id":"a","name":"get_time","args":{"zone":"UTC"}},"argsText":"{\"zone\":\"UTC\"}"}],"dialect":"openai-chat","model":"m"}');
INSERT INTO messages VALUES ('waiting', 2, '{"llmweave":1,"role":"tool","id":"a","toolName":"get_time","text":"Thursday 12:48 AM","isError":false}');
INSERT INTO messages VALUES ('waiting', 3, '{"llmweave":1,"role":"assistant","parts":[{"text":"Saving."},{"functionCall":{"id":"b","name":"save_note","args":{"title":"Old","text":"Text."}},"argsText":"{\"title\":\"Old\",\"text\":\"Text.\"}"}],"dialect":"openai-chat","model":"m"}');
INSERT INTO messages VALUES ('cut', 0, '{"llmweave":1,"role":"user","parts":[{"text":"Note two."}]}');
INSERT INTO messages VALUES ('cut', 1, '{"llmweave":1,"role":"assistant","parts":[{"functionCall":{"id":"a","name":"save_note","args":{"title":"Yes","text":"Text."}},"argsText":"{\"title\":\"Yes\",\"text\":\"Text.\"}"},{"functionCall":{"id":"b","name":"save_note","args":{"title":"No","text":"Text."}},"argsText":"{\"title\":\"No\",\"text\":\"Text.\"}"}],"dialect":"openai-chat","model":"m"}');
INSERT INTO messages VALUES ('cut', 2, '{"llmweave":1,"role":"tool","id":"a","toolName":"save_note","text":"","isError":false,"approved":true}');
INSERT INTO messages VALUES ('cut', 3, '{"llmweave":1,"role":"tool","id":"b","toolName":"save_note","text":"","isError":false,"approved":false}');
INSERT INTO messages VALUES ('cut', 4, '{"llmweave":1,"role":"tool","id":"a","toolName":"save_note","text":"Saved as note 1.","isError":false}');
INSERT INTO messages VALUES ('cut', 5, '{"llmweave":1,"role":"assistant","parts":[{"text":"One of two."}],"dialect":"openai-chat","model":"m"}');
INSERT INTO messages VALUES ('cut', 6, '{"llmweave":1,"role":"user","parts":[{"text":"Unanswered"}]}');
INSERT INTO messages VALUES ('cut', 7, '{"llmweave":1,"role":"user","parts":[{"text":"Again"}]}');
INSERT INTO messages VALUES ('cut', 8, '{"llmweave":1,"role":"assistant","parts":[{"text":"Good mor"}],"dialect":"openai-chat","model":"m","metadata":{"ending":"error"}}');
INSERT INTO notes VALUES (1, 'Yes', 'Text.');
