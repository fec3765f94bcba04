-- Queries as a data engineer writes them, on a subscription business. Model-written.

-- tables
CREATE TABLE accounts (account_id BIGINT, name STRING, country STRING, tier STRING, created_at TIMESTAMP, owner_id INT, is_test BOOLEAN) USING parquet TBLPROPERTIES ('totalSize' = '900 MB');
CREATE TABLE invoices (invoice_id BIGINT, account_id BIGINT, plan_id INT, amount DECIMAL(12,2), currency STRING, status STRING, issued_on DATE, paid_at TIMESTAMP) USING parquet TBLPROPERTIES ('totalSize' = '80 GB');
CREATE TABLE plans (plan_id INT, title STRING, monthly_price DECIMAL(8,2), seats INT, valid_from DATE, valid_to DATE) USING parquet TBLPROPERTIES ('totalSize' = '200 KB');
CREATE TABLE events (event_id STRING, account_id BIGINT, user_id BIGINT, kind STRING, ts TIMESTAMP, payload STRING, tags ARRAY<STRING>, props MAP<STRING, STRING>, device STRUCT<os: STRING, version: INT>, dt DATE) USING parquet PARTITIONED BY (dt) TBLPROPERTIES ('totalSize' = '3 TB');
ALTER TABLE events ADD PARTITION (dt = '2026-05-01') PARTITION (dt = '2026-05-02') PARTITION (dt = '2026-05-03') PARTITION (dt = '2026-06-01');
CREATE TABLE users (user_id BIGINT, account_id BIGINT, email STRING, role STRING, last_seen DATE, score DOUBLE) USING parquet CLUSTERED BY (account_id) INTO 128 BUCKETS TBLPROPERTIES ('totalSize' = '15 GB');
CREATE TABLE rates (currency STRING, day DATE, usd DOUBLE) USING csv TBLPROPERTIES ('totalSize' = '4 MB');
CREATE TABLE calendar (day DATE, week INT, quarter STRING, is_holiday BOOLEAN) USING parquet TBLPROPERTIES ('totalSize' = '60 KB');
CREATE TABLE tickets (ticket_id BIGINT, account_id BIGINT, agent_id INT, priority SMALLINT, opened_at TIMESTAMP, closed_at TIMESTAMP, subject STRING) USING orc TBLPROPERTIES ('totalSize' = '6 GB');
-- case: revenue-by-month
SELECT date_trunc('month', i.paid_at) AS month, a.tier, round(sum(i.amount * r.usd), 2) AS usd FROM invoices i JOIN accounts a ON a.account_id = i.account_id LEFT JOIN rates r ON r.currency = i.currency AND r.day = to_date(i.paid_at) WHERE i.status = 'paid' AND NOT a.is_test GROUP BY 1, 2 ORDER BY 1, 2;
-- case: latest-invoice
WITH ranked AS (SELECT *, row_number() OVER (PARTITION BY account_id ORDER BY issued_on DESC) rn FROM invoices) SELECT a.name, r.amount FROM accounts a LEFT JOIN ranked r ON a.account_id = r.account_id AND r.rn = 1;
-- case: daily-actives
SELECT e.dt, count(DISTINCT e.user_id) dau FROM events e JOIN users u ON e.user_id = u.user_id WHERE e.dt BETWEEN '2026-05-01' AND '2026-05-02' AND u.email NOT LIKE '%@example.com' GROUP BY e.dt;
-- case: holiday-events
SELECT e.kind, count(*) FROM events e JOIN calendar c ON e.dt = c.day WHERE c.is_holiday = true GROUP BY e.kind;
-- case: quarter-events-no-aqe
SET spark.sql.adaptive.enabled = false;
SELECT c.week, count(*) n FROM events e JOIN calendar c ON e.dt = c.day WHERE c.quarter = '2026Q2' GROUP BY c.week;
-- case: churned
SELECT a.account_id, a.name FROM accounts a WHERE NOT EXISTS (SELECT 1 FROM invoices i WHERE i.account_id = a.account_id AND i.issued_on >= date_sub(DATE '2026-06-01', 90));
-- case: never-invoiced
SELECT count(*) FROM accounts WHERE account_id NOT IN (SELECT account_id FROM invoices);
-- case: left-join-is-null
SELECT a.* FROM accounts a LEFT JOIN tickets t ON a.account_id = t.account_id WHERE t.ticket_id IS NULL;
-- case: price-at-the-time
SELECT i.invoice_id, p.monthly_price FROM invoices i JOIN plans p ON i.plan_id = p.plan_id AND i.issued_on BETWEEN p.valid_from AND coalesce(p.valid_to, DATE '9999-12-31');
-- case: json-field
SELECT get_json_object(e.payload, '$.page') AS page, a.country, count(1) AS n FROM events e JOIN accounts a USING (account_id) WHERE e.dt = '2026-05-01' GROUP BY 1, 2 HAVING count(1) > 100;
-- case: tags
SELECT tag, count(DISTINCT a.account_id) FROM events e JOIN accounts a ON e.account_id = a.account_id LATERAL VIEW explode(e.tags) t AS tag WHERE a.tier IN ('gold', 'platinum') GROUP BY tag;
-- case: device-os
SELECT e.device.os, u.role, count(*) FROM events e JOIN users u ON e.user_id = u.user_id WHERE e.device.version >= 12 GROUP BY e.device.os, u.role;
-- case: map-key
SELECT a.name, e.props['campaign'] AS campaign FROM events e JOIN accounts a ON e.account_id = a.account_id WHERE e.props['source'] = 'ads' AND e.dt >= DATE '2026-05-03';
-- case: above-own-average
SELECT i.invoice_id FROM invoices i WHERE i.amount > (SELECT 2 * avg(j.amount) FROM invoices j WHERE j.account_id = i.account_id);
-- case: share-of-total
SELECT a.country, sum(i.amount) / (SELECT sum(amount) FROM invoices) AS share FROM invoices i JOIN accounts a USING (account_id) GROUP BY a.country;
-- case: funnel
WITH s AS (SELECT user_id, min(ts) t FROM events WHERE kind = 'signup' GROUP BY user_id), b AS (SELECT user_id, min(ts) t FROM events WHERE kind = 'buy' GROUP BY user_id) SELECT count(s.user_id) signed, count(b.user_id) bought FROM s LEFT JOIN b ON s.user_id = b.user_id AND b.t < s.t + INTERVAL 7 DAYS;
-- case: month-over-month
WITH m AS (SELECT account_id, trunc(issued_on, 'MM') mth, sum(amount) amt FROM invoices GROUP BY 1, 2) SELECT c.account_id, c.mth, c.amt - nvl(p.amt, 0) AS change FROM m c LEFT JOIN m p ON c.account_id = p.account_id AND p.mth = add_months(c.mth, -1);
-- case: reconcile
SELECT coalesce(x.account_id, y.account_id) id, x.n, y.n FROM (SELECT account_id, count(*) n FROM invoices GROUP BY account_id) x FULL OUTER JOIN (SELECT account_id, count(*) n FROM tickets GROUP BY account_id) y ON x.account_id = y.account_id WHERE x.n IS NULL OR y.n IS NULL;
-- case: resolution-time
SELECT a.tier, percentile_approx(unix_timestamp(t.closed_at) - unix_timestamp(t.opened_at), 0.5) p50, avg(datediff(t.closed_at, t.opened_at)) days FROM tickets t JOIN accounts a ON t.account_id = a.account_id WHERE t.closed_at IS NOT NULL GROUP BY a.tier;
-- case: email-domain
SELECT split(lower(u.email), '@')[1] AS domain, count(*) c FROM users u JOIN accounts a ON u.account_id = a.account_id GROUP BY 1 ORDER BY c DESC LIMIT 20;
-- case: bucketed-seats
SELECT u.account_id, count(*) seats, max(a.name) FROM users u JOIN accounts a ON u.account_id = a.account_id GROUP BY u.account_id;
-- case: colleagues
SELECT a.user_id, b.user_id FROM users a JOIN users b ON a.account_id = b.account_id AND a.user_id < b.user_id WHERE a.role = 'admin';
-- case: date-spine
SELECT c.day, p.title, count(i.invoice_id) FROM calendar c CROSS JOIN plans p LEFT JOIN invoices i ON i.issued_on = c.day AND i.plan_id = p.plan_id WHERE c.quarter = '2026Q1' GROUP BY c.day, p.title;
-- case: activity-union
SELECT a.name, x.src, count(*) FROM (SELECT account_id, 'invoice' src FROM invoices UNION ALL SELECT account_id, 'ticket' FROM tickets) x JOIN accounts a ON a.account_id = x.account_id GROUP BY a.name, x.src;
-- case: rollup
SELECT a.country, a.tier, sum(i.amount), grouping_id() FROM invoices i JOIN accounts a USING (account_id) GROUP BY ROLLUP (a.country, a.tier);
-- case: conditional-sums
SELECT a.owner_id, sum(CASE WHEN i.status = 'paid' THEN i.amount ELSE 0 END) paid, sum(if(i.status = 'void', 1, 0)) voided, count_if(i.paid_at IS NULL) unpaid FROM accounts a JOIN invoices i ON a.account_id = i.account_id GROUP BY a.owner_id;
-- case: running-total
SELECT i.account_id, p.title, sum(i.amount) OVER (PARTITION BY i.account_id ORDER BY i.issued_on ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) total, lag(p.title) OVER (PARTITION BY i.account_id ORDER BY i.issued_on) previous FROM invoices i JOIN plans p USING (plan_id);
-- case: sessions
WITH g AS (SELECT user_id, ts, CASE WHEN unix_timestamp(ts) - unix_timestamp(lag(ts) OVER (PARTITION BY user_id ORDER BY ts)) > 1800 THEN 1 ELSE 0 END AS is_new FROM events WHERE dt = '2026-05-02') SELECT u.role, sum(is_new) FROM g JOIN users u ON g.user_id = u.user_id GROUP BY u.role;
-- case: top-three
SELECT * FROM (SELECT a.country, a.name, sum(i.amount) total, dense_rank() OVER (PARTITION BY a.country ORDER BY sum(i.amount) DESC) r FROM invoices i JOIN accounts a USING (account_id) GROUP BY a.country, a.name) WHERE r <= 3;
-- case: repartitioned-summary
SELECT /*+ REPARTITION(50) */ i.account_id, sum(i.amount) FROM invoices i LEFT SEMI JOIN tickets t ON t.account_id = i.account_id AND t.priority = 1 GROUP BY i.account_id;
-- case: either-source
SELECT name FROM accounts a WHERE a.account_id IN (SELECT account_id FROM tickets WHERE priority < 2) OR a.account_id IN (SELECT account_id FROM invoices WHERE status = 'overdue');
-- case: ticket-count-column
SELECT a.name, (SELECT count(*) FROM tickets t WHERE t.account_id = a.account_id) n, (SELECT max(issued_on) FROM invoices i WHERE i.account_id = a.account_id) latest FROM accounts a WHERE a.country = 'DE';
-- case: latest-partition
SELECT e.kind, a.tier FROM events e JOIN accounts a USING (account_id) WHERE e.dt = (SELECT max(day) FROM calendar WHERE NOT is_holiday);
-- case: lookup-values
SELECT t.ticket_id, v.label FROM tickets t LEFT JOIN (VALUES (1, 'urgent'), (2, 'high'), (3, 'low')) AS v(priority, label) ON t.priority = v.priority;
-- case: salted
SELECT e.event_id, a.name FROM (SELECT *, pmod(hash(event_id), 8) salt FROM events) e JOIN (SELECT a.*, r.id salt FROM accounts a CROSS JOIN range(8) r) a ON e.account_id = a.account_id AND e.salt = a.salt;
-- case: string-key
SELECT count(*) FROM events e JOIN invoices i ON e.props['invoice'] = i.invoice_id;
-- case: concat-key
SELECT i.invoice_id FROM invoices i JOIN rates r ON concat_ws('|', i.currency, cast(i.issued_on AS STRING)) = concat(upper(trim(r.currency)), '|', date_format(r.day, 'yyyy-MM-dd'));
-- case: or-join
SELECT t.ticket_id FROM tickets t JOIN accounts a ON t.account_id = a.account_id OR t.agent_id = a.owner_id;
-- case: subject-mentions
SELECT p.title, count(*) FROM tickets t JOIN plans p ON t.subject LIKE concat('%', p.title, '%') GROUP BY p.title;
-- case: view-chain
CREATE TEMP VIEW real_accounts AS SELECT * FROM accounts WHERE NOT coalesce(is_test, false);
CREATE TEMP VIEW paid AS SELECT i.*, a.country FROM invoices i JOIN real_accounts a USING (account_id) WHERE status = 'paid';
SELECT country, year(issued_on) y, sum(amount) FROM paid GROUP BY ALL;
-- case: lost-accounts
SELECT account_id FROM invoices WHERE year(issued_on) = 2025 EXCEPT SELECT account_id FROM invoices WHERE year(issued_on) = 2026;
-- case: emails
SELECT a.account_id, concat_ws(',', collect_set(u.email)) emails, size(collect_list(u.role)) n FROM accounts a JOIN users u ON a.account_id = u.account_id GROUP BY a.account_id;
-- case: cohorts
WITH first_paid AS (SELECT account_id, min(issued_on) d FROM invoices GROUP BY account_id) SELECT date_format(f.d, 'yyyy-MM') cohort, cast(months_between(i.issued_on, f.d) AS INT) age, count(DISTINCT i.account_id) FROM invoices i JOIN first_paid f ON i.account_id = f.account_id GROUP BY 1, 2;
-- case: duplicates
SELECT u.* FROM users u JOIN (SELECT lower(email) e FROM users GROUP BY lower(email) HAVING count(*) > 1) d ON lower(u.email) = d.e;
-- case: safe-ratio
SELECT a.tier, sum(i.amount) / nullif(count(DISTINCT a.account_id), 0) arpa FROM accounts a LEFT JOIN invoices i ON a.account_id = i.account_id AND i.status <> 'void' GROUP BY a.tier;
-- case: distinct-pairs
SELECT DISTINCT a.country, p.title FROM invoices i, accounts a, plans p WHERE i.account_id = a.account_id AND i.plan_id = p.plan_id AND p.seats > 10 ORDER BY a.country;
-- case: tuple-in
SELECT * FROM invoices WHERE (account_id, issued_on) IN (SELECT account_id, max(issued_on) FROM invoices GROUP BY account_id);
-- case: one-row-parameters
WITH params AS (SELECT DATE '2026-05-01' AS start_day, 'gold' AS tier) SELECT count(*) FROM invoices i JOIN accounts a USING (account_id) CROSS JOIN params p WHERE i.issued_on >= p.start_day AND a.tier = p.tier;
-- case: z-score
WITH s AS (SELECT avg(score) m, stddev(score) sd FROM users) SELECT user_id, (score - m) / sd z FROM users, s WHERE abs(score - m) > 3 * sd;
-- case: broadcast-filtered
SELECT /*+ BROADCAST(a) */ e.event_id, a.name FROM events e LEFT JOIN (SELECT account_id, name FROM accounts WHERE tier = 'gold') a ON e.account_id = a.account_id WHERE e.dt IN ('2026-05-01', '2026-06-01');
-- case: regex-clean
SELECT regexp_extract(t.subject, '#([0-9]+)', 1) ref, i.amount FROM tickets t JOIN invoices i ON cast(regexp_extract(t.subject, '#([0-9]+)', 1) AS BIGINT) = i.invoice_id WHERE t.subject RLIKE '#[0-9]+';
-- case: pivot
SELECT * FROM (SELECT a.country, i.status, i.amount FROM invoices i JOIN accounts a USING (account_id)) PIVOT (sum(amount) FOR status IN ('paid', 'void'));
-- case: higher-order
SELECT e.event_id FROM events e JOIN users u USING (user_id) WHERE exists(e.tags, t -> t = u.role);
-- case: from-json
SELECT a.name, from_json(e.payload, 'page STRING, ms INT').ms FROM events e JOIN accounts a USING (account_id);
-- case: events-near-ticket
SELECT t.ticket_id, count(e.event_id) FROM tickets t LEFT JOIN events e ON t.account_id = e.account_id AND e.ts BETWEEN t.opened_at - INTERVAL 1 HOUR AND t.opened_at GROUP BY t.ticket_id;
-- case: having-subquery
SELECT account_id, sum(amount) s FROM invoices GROUP BY account_id HAVING sum(amount) > (SELECT avg(monthly_price) * 12 FROM plans) ORDER BY s DESC LIMIT 10;
-- case: sample-limit
SELECT * FROM (SELECT * FROM invoices LIMIT 1000) i JOIN accounts a ON i.account_id = a.account_id;
-- case: udf-key
CREATE FUNCTION canonical(email STRING) RETURNS STRING LANGUAGE PYTHON;
SELECT u.user_id, a.tier FROM users u JOIN accounts a ON canonical(u.email) = a.name WHERE u.role = 'owner';
-- case: latest-by
SELECT a.name, x.status FROM accounts a JOIN (SELECT account_id, max_by(status, issued_on) status, approx_count_distinct(plan_id) plans FROM invoices GROUP BY account_id) x USING (account_id) WHERE x.plans > 1;
-- case: weekly-seats
SELECT weekofyear(u.last_seen) w, p.title, count(*) FROM users u JOIN invoices i USING (account_id) JOIN plans p USING (plan_id) WHERE u.last_seen > '2026-01-01' AND i.amount > 0 GROUP BY 1, 2;
