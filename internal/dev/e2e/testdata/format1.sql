BEGIN TRANSACTION;
CREATE TABLE blobs (
    hash    TEXT PRIMARY KEY,
    content BLOB NOT NULL
);
INSERT INTO "blobs" VALUES('a677c6fc3e1800e44db1b7a729ede818853b05c8868c156984771d1b0a15c141',X'007B227469746C65223A2022506572736F6E222C20226669656C6473223A207B226E616D65223A2022737472696E67227D7D0A');
INSERT INTO "blobs" VALUES('1c429aa3f7749956917a7a20d9cdb4d0d7f4d9f1a8cd86db1248731238332c44',X'005B226E616D65225D');
INSERT INTO "blobs" VALUES('353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918',X'002F2F20746865206669656C64730A6578706F7274732E6669656C6473203D205B0A2020276E616D65272C0A5D3B0A0A2F2F2074686520656E640A');
INSERT INTO "blobs" VALUES('5a5d9c94d24a066d9866d96e209518f9267139375161ee44f5bfd4810b567e41',X'002F2F20746865206669656C64730A6578706F7274732E6669656C6473203D205B0A2020276E616D65272C0A20202777726F6E67272C0A5D3B0A0A2F2F2074686520656E640A');
INSERT INTO "blobs" VALUES('26bb1a635f8c2eb5aea26a1ac7d63273d01c2c7e0b419db03e08df7241d02437',X'002F2F20746865206669656C64730A6578706F7274732E6669656C6473203D205B0A2020276E616D65272C0A202027616765272C0A5D3B0A0A2F2F2074686520656E640A');
INSERT INTO "blobs" VALUES('4b6545515c0c91a4a446d42e4aee9529d90b4ad62a267d5dad14c657d2ea9d66',X'005B226E616D65222C22616765225D');
INSERT INTO "blobs" VALUES('11724f2ceed7b417d2d6242110125913e976359a54ea563b6e7b191f5754cc0f',X'007B227469746C65223A2022506572736F6E222C20226669656C6473223A207B226E616D65223A2022737472696E67222C2022616765223A20226E756D626572227D7D0A');
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
INSERT INTO "goose_db_version" VALUES(1,0,1,'2027-01-02 04:03:56');
INSERT INTO "goose_db_version" VALUES(2,1,1,'2027-01-02 04:03:56');
CREATE TABLE journal (
    one  INTEGER PRIMARY KEY CHECK (one = 1),
    body TEXT NOT NULL
);
CREATE TABLE memos (
    key   TEXT PRIMARY KEY,
    value BLOB NOT NULL,
    hash  TEXT NOT NULL
);
INSERT INTO "memos" VALUES('contract/ui/spec.json',X'7B2268617368223A2231633432396161336637373439393536393137613761323064396364623464306437663464396631613863643836646231323438373331323338333332633434227D','1c429aa3f7749956917a7a20d9cdb4d0d7f4d9f1a8cd86db1248731238332c44');
INSERT INTO "memos" VALUES('contract/api/schema.json',X'7B2268617368223A2231313732346632636565643762343137643264363234323131303132353931336539373633353961353465613536336236653762313931663537353463633066227D','11724f2ceed7b417d2d6242110125913e976359a54ea563b6e7b191f5754cc0f');
CREATE TABLE replaced_memos (
    task  INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    key   TEXT    NOT NULL,
    value BLOB    NOT NULL,
    hash  TEXT    NOT NULL,
    PRIMARY KEY (task, key)
);
INSERT INTO "replaced_memos" VALUES(1,'contract/api/schema.json',X'7B2268617368223A2261363737633666633365313830306534346462316237613732396564653831383835336230356338383638633135363938343737316431623061313563313431227D','a677c6fc3e1800e44db1b7a729ede818853b05c8868c156984771d1b0a15c141');
CREATE TABLE task_blobs (
    task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
    hash TEXT    NOT NULL,
    PRIMARY KEY (task, hash)
) WITHOUT ROWID;
INSERT INTO "task_blobs" VALUES(1,'1c429aa3f7749956917a7a20d9cdb4d0d7f4d9f1a8cd86db1248731238332c44');
INSERT INTO "task_blobs" VALUES(1,'26bb1a635f8c2eb5aea26a1ac7d63273d01c2c7e0b419db03e08df7241d02437');
INSERT INTO "task_blobs" VALUES(1,'353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918');
INSERT INTO "task_blobs" VALUES(1,'4b6545515c0c91a4a446d42e4aee9529d90b4ad62a267d5dad14c657d2ea9d66');
INSERT INTO "task_blobs" VALUES(1,'5a5d9c94d24a066d9866d96e209518f9267139375161ee44f5bfd4810b567e41');
INSERT INTO "task_blobs" VALUES(2,'26bb1a635f8c2eb5aea26a1ac7d63273d01c2c7e0b419db03e08df7241d02437');
INSERT INTO "task_blobs" VALUES(2,'353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918');
CREATE TABLE tasks (
    id      INTEGER PRIMARY KEY AUTOINCREMENT, -- never reused, so an old id cannot approve a new diff
    kind    TEXT    NOT NULL,
    parent  INTEGER NOT NULL,
    in_view INTEGER NOT NULL,
    begun   INTEGER NOT NULL,                  -- it has a step
    updated INTEGER NOT NULL,
    body    TEXT    NOT NULL                   -- task.Task as JSON
);
INSERT INTO "tasks" VALUES(1,'contract',0,0,1,1798862637428828960,'{"id":1,"kind":"contract","key":"node:api","fingerprint":"862639fbfbc5bd3a","file":"schema.json","node":"api","message":"schema.json changed: +age","group":"schema.json  +age","title":"api","detail":"```diff\n+ fields.age  \"number\"\n```\n\n**api** · List every field.\n\n","files":["api.js"],"then":[{"node":"ui"}],"origin":"11724f2ceed7b417d2d6242110125913e976359a54ea563b6e7b191f5754cc0f","state":"applied","steps":[{"name":"reconcile","status":"done","kept":[{"path":"api.js","before":"353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918","after":"26bb1a635f8c2eb5aea26a1ac7d63273d01c2c7e0b419db03e08df7241d02437"},{"path":"spec.json","before":"1c429aa3f7749956917a7a20d9cdb4d0d7f4d9f1a8cd86db1248731238332c44","after":"4b6545515c0c91a4a446d42e4aee9529d90b4ad62a267d5dad14c657d2ea9d66"}]}],"attempts":[{"number":1,"step":"reconcile","by":"model","try":1,"tries":2,"diff":"--- a/api.js\n+++ b/api.js\n@@ -1,6 +1,7 @@\n // the fields\n exports.fields = [\n   ''name'',\n+  ''wrong'',\n ];\n \n // the end\n","changes":[{"path":"api.js","before":"353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918","after":"5a5d9c94d24a066d9866d96e209518f9267139375161ee44f5bfd4810b567e41"}],"prompt":"The contract schema.json changed. Update the files below to match it.\nGoal of api: List every field.\n\nWhat changed (- before, + after):\n```diff\n+ fields.age  \"number\"\n```\n\nThe contract now:\n```\n{\"name\": \"string\", \"age\": \"number\"}\n```\n\napi.js\n```js\n// the fields\nexports.fields = [\n  ''name'',\n];\n\n// the end\n```\n","reply":"\n\u003c\u003c\u003c\u003c\u003c\u003c\u003c SEARCH\n  ''name'',\n=======\n  ''name'',\n  ''wrong'',\n\u003e\u003e\u003e\u003e\u003e\u003e\u003e REPLACE\n","usage":{"model":"sample-coder","promptTokens":202,"outputTokens":18,"took":1058588},"checked":true,"checks":[{"name":"parses","status":"passed"},{"name":"verify","command":"node check.js api.js","status":"failed","summary":"Error: has name,wrong, want name,age","output":"/project/check.js:2\n\t\t\tif (got !== want) throw new Error(\"has \" + got + \", want \" + want);\n\t\t\t                  ^\n\nError: has name,wrong, want name,age\n    at Object.\u003canonymous\u003e (/project/check.js:2:28)\n    at Module._compile (node:internal/modules/cjs/loader:1521:14)\n    at Module._extensions..js (node:internal/modules/cjs/loader:1623:10)\n    at Module.load (node:internal/modules/cjs/loader:1266:32)\n    at Module._load (node:internal/modules/cjs/loader:1091:12)\n    at Function.executeUserEntryPoint [as runMain] (node:internal/modules/run_main:164:12)\n    at node:internal/main/run_main_module:28:49\n\nNode.js v20.20.2\n","took":29318999},{"name":"producer","command":"make() → spec.json","status":"not-run"}],"outcome":"check-failed","reason":"verify failed: Error: has name,wrong, want name,age","at":"2027-01-02T04:03:57.065991953Z"},{"number":2,"step":"reconcile","by":"model","try":2,"tries":2,"diff":"--- a/api.js\n+++ b/api.js\n@@ -1,6 +1,7 @@\n // the fields\n exports.fields = [\n   ''name'',\n+  ''age'',\n ];\n \n // the end\n","changes":[{"path":"api.js","before":"353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918","after":"26bb1a635f8c2eb5aea26a1ac7d63273d01c2c7e0b419db03e08df7241d02437"}],"prompt":"The contract schema.json changed. Update the files below to match it.\nGoal of api: List every field.\n\nWhat changed (- before, + after):\n```diff\n+ fields.age  \"number\"\n```\n\nThe contract now:\n```\n{\"name\": \"string\", \"age\": \"number\"}\n```\n\napi.js\n```js\n// the fields\nexports.fields = [\n  ''name'',\n];\n\n// the end\n```\n\nThis edit was tried and taken back; the files are as shown above.\n```diff\n--- a/api.js\n+++ b/api.js\n@@ -1,6 +1,7 @@\n // the fields\n exports.fields = [\n   ''name'',\n+  ''wrong'',\n ];\n \n // the end\n```\n\nWhat went wrong: verify failed: Error: has name,wrong, want name,age\n```\n/project/check.js:2\n\t\t\tif (got !== want) throw new Error(\"has \" + got + \", want \" + want);\n\t\t\t                  ^\nError: has name,wrong, want name,age\n    at Object.\u003canonymous\u003e (/project/check.js:2:28)\n```\n","reply":"\n\u003c\u003c\u003c\u003c\u003c\u003c\u003c SEARCH\n  ''name'',\n=======\n  ''name'',\n  ''age'',\n\u003e\u003e\u003e\u003e\u003e\u003e\u003e REPLACE\n","usage":{"model":"sample-coder","promptTokens":330,"outputTokens":18,"took":2154884},"checked":true,"checks":[{"name":"parses","status":"passed"},{"name":"verify","command":"node check.js api.js","status":"passed","took":50476084},{"name":"producer","command":"make() → spec.json","status":"passed","took":32974271}],"outcome":"kept","at":"2027-01-02T04:03:57.27669264Z"}],"events":[{"at":"2027-01-02T04:03:57.217602568Z","text":"attempt 1 approved"},{"at":"2027-01-02T04:03:57.330748864Z","text":"attempt 2 approved"},{"at":"2027-01-02T04:03:57.42882921Z","text":"applied"}],"created":"2027-01-02T04:03:56.962499895Z","updated":"2027-01-02T04:03:57.42882896Z","keptAt":"2027-01-02T04:03:57.42882216Z"}');
INSERT INTO "tasks" VALUES(2,'contract',1,1,1,1798862637449561272,'{"id":2,"kind":"contract","key":"node:ui","fingerprint":"d5c277008351cd32","file":"spec.json","node":"ui","message":"spec.json changed: +age","group":"spec.json  +age","title":"ui","detail":"```diff\n-   [\"name\"]\n+   [\"name\", \"age\"]\n```\n\n","files":["ui.js"],"origin":"4b6545515c0c91a4a446d42e4aee9529d90b4ad62a267d5dad14c657d2ea9d66","parent":1,"state":"waiting","mode":{"run":"cycle"},"steps":[{"name":"reconcile","status":"running"}],"attempts":[{"number":1,"step":"reconcile","by":"model","try":1,"tries":2,"diff":"--- a/ui.js\n+++ b/ui.js\n@@ -1,6 +1,7 @@\n // the fields\n exports.fields = [\n   ''name'',\n+  ''age'',\n ];\n \n // the end\n","changes":[{"path":"ui.js","before":"353ad3e0dc875fd4e4d3407ae95e3de50b285ae636a98f03def696ccd2b97918","after":"26bb1a635f8c2eb5aea26a1ac7d63273d01c2c7e0b419db03e08df7241d02437"}],"prompt":"The contract spec.json changed. Update the files below to match it.\n\nWhat changed (- before, + after):\n```diff\n-   [\"name\"]\n+   [\"name\", \"age\"]\n```\n\nThe contract now:\n```\n[\"name\", \"age\"]\n```\n\nui.js\n```js\n// the fields\nexports.fields = [\n  ''name'',\n];\n\n// the end\n```\n","reply":"\n\u003c\u003c\u003c\u003c\u003c\u003c\u003c SEARCH\n  ''name'',\n=======\n  ''name'',\n  ''age'',\n\u003e\u003e\u003e\u003e\u003e\u003e\u003e REPLACE\n","usage":{"model":"sample-coder","promptTokens":191,"outputTokens":18,"took":1345286},"checks":[{"name":"parses","status":"passed"},{"name":"verify","command":"node check.js ui.js","status":"not-run"}],"outcome":"undecided","at":"2027-01-02T04:03:57.447572876Z"}],"created":"2027-01-02T04:03:57.436848441Z","updated":"2027-01-02T04:03:57.449561272Z"}');
CREATE INDEX tasks_by_kind ON tasks (kind, begun, updated);
CREATE INDEX tasks_by_parent ON tasks (parent);
CREATE INDEX tasks_by_view ON tasks (in_view, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('goose_db_version',2);
INSERT INTO "sqlite_sequence" VALUES('tasks',2);
COMMIT;
