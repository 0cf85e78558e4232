-- +goose Up
-- Until now, only its wording showed that a task was blocked for lack of trust.
UPDATE tasks SET body = json_set(body, '$.untrusted', json('true'))
WHERE in_view = 1 AND body ->> 'blocked' LIKE '%run `mechanic trust` to allow it';
