-- Queries as a data engineer writes them, on a retail bank. Model-written.

-- tables
CREATE TABLE txns (txn_id BIGINT, account_no STRING, counterparty STRING, merchant_id BIGINT, amount DECIMAL(18,4), ccy CHAR(3), channel STRING, posted TIMESTAMP, value_date DATE, reversed BOOLEAN, memo STRING, book_date DATE) USING parquet PARTITIONED BY (book_date) TBLPROPERTIES ('totalSize' = '1800 GB');
ALTER TABLE txns ADD PARTITION (book_date = '2026-10-30') PARTITION (book_date = '2026-10-31') PARTITION (book_date = '2026-11-01') PARTITION (book_date = '2026-11-02') PARTITION (book_date = '2026-11-03');
CREATE TABLE accts (account_no STRING, client_id BIGINT, branch_code SMALLINT, product STRING, opened DATE, closed DATE, overdraft DECIMAL(12,2)) USING parquet CLUSTERED BY (account_no) SORTED BY (account_no) INTO 200 BUCKETS TBLPROPERTIES ('totalSize' = '7 GB');
CREATE TABLE clients (client_id BIGINT, first_name STRING, last_name STRING, born DATE, risk TINYINT, postcode STRING, phones ARRAY<STRING>, valid_from TIMESTAMP, valid_to TIMESTAMP, is_current BOOLEAN) USING parquet TBLPROPERTIES ('totalSize' = '11 GB');
CREATE TABLE branches (branch_code INT, town STRING, area STRING, manager STRING) USING csv TBLPROPERTIES ('totalSize' = '90 KB');
CREATE TABLE merchants (merchant_id BIGINT, label STRING, mcc INT, country STRING) USING orc TBLPROPERTIES ('totalSize' = '260 MB');
CREATE TABLE fx (ccy CHAR(3), as_of DATE, to_eur DECIMAL(12,6)) USING parquet TBLPROPERTIES ('totalSize' = '1500 KB');
CREATE TABLE balances (account_no STRING, day DATE, balance DECIMAL(18,2)) USING parquet CLUSTERED BY (account_no) INTO 200 BUCKETS TBLPROPERTIES ('totalSize' = '340 GB');
CREATE TABLE watchlist (name STRING, born DATE, source STRING) USING json TBLPROPERTIES ('totalSize' = '14 MB');
CREATE TABLE loans (loan_id INT, client_id BIGINT, principal DECIMAL(14,2), rate DOUBLE, months INT, started DATE, days_late INT) USING parquet TBLPROPERTIES ('totalSize' = '600 MB');
-- case: in-euros
SELECT t.book_date, sum(t.amount * coalesce(f.to_eur, 1)) eur FROM txns t LEFT JOIN fx f ON t.ccy = f.ccy AND t.value_date = f.as_of WHERE NOT t.reversed GROUP BY t.book_date;
-- case: as-of-rate
SELECT txn_id, to_eur FROM (SELECT t.txn_id, f.to_eur, row_number() OVER (PARTITION BY t.txn_id ORDER BY f.as_of DESC) rn FROM txns t JOIN fx f ON t.ccy = f.ccy AND f.as_of <= t.value_date WHERE t.ccy <> 'EUR') z WHERE z.rn = 1;
-- case: rate-ranges
WITH r AS (SELECT ccy, as_of f, lead(as_of, 1, DATE '2999-01-01') OVER (PARTITION BY ccy ORDER BY as_of) u, to_eur FROM fx) SELECT t.txn_id, t.amount * r.to_eur FROM txns t JOIN r ON t.ccy = r.ccy AND t.value_date >= r.f AND t.value_date < r.u;
-- case: client-then
SELECT t.txn_id, c.risk FROM txns t JOIN accts a ON t.account_no = a.account_no JOIN clients c ON a.client_id = c.client_id AND t.posted >= c.valid_from AND t.posted < c.valid_to WHERE t.book_date = DATE '2026-11-03';
-- case: overdrawn
SELECT a.account_no, b.balance FROM accts a JOIN balances b USING (account_no) WHERE b.day = '2026-11-03' AND b.balance < -a.overdraft;
-- case: deposits-by-area
SELECT br.area, a.product, sum(b.balance) total, count(*) n FROM balances b JOIN accts a ON a.account_no = b.account_no JOIN branches br ON br.branch_code = a.branch_code WHERE b.day = last_day('2026-10-15') GROUP BY br.area, a.product WITH ROLLUP ORDER BY 1, 2;
-- case: balance-check
WITH moves AS (SELECT account_no, sum(amount) delta FROM txns WHERE book_date = '2026-11-03' GROUP BY account_no) SELECT y.account_no FROM balances y JOIN balances d ON y.account_no = d.account_no LEFT JOIN moves m ON m.account_no = y.account_no WHERE y.day = '2026-11-02' AND d.day = '2026-11-03' AND abs(d.balance - y.balance - nvl(m.delta, 0)) > 0.01;
-- case: screening
SELECT c.client_id, w.source FROM clients c JOIN watchlist w ON upper(concat(c.first_name, ' ', c.last_name)) = upper(w.name) AND (c.born = w.born OR w.born IS NULL) WHERE c.is_current;
-- case: memo-screening
SELECT t.txn_id FROM txns t WHERE EXISTS (SELECT 1 FROM watchlist w WHERE instr(lower(t.memo), lower(w.name)) > 0) AND t.book_date > '2026-11-01';
-- case: structuring
SELECT a.client_id, t.book_date FROM txns t JOIN accts a USING (account_no) WHERE t.channel = 'cash' AND t.amount BETWEEN 9000 AND 9999.99 GROUP BY a.client_id, t.book_date HAVING count(*) >= 3;
-- case: round-trips
SELECT a.txn_id, b.txn_id, c.txn_id FROM txns a JOIN txns b ON a.counterparty = b.account_no JOIN txns c ON b.counterparty = c.account_no AND c.counterparty = a.account_no WHERE a.amount > 50000 AND b.posted > a.posted AND c.posted > b.posted;
-- case: double-charges
SELECT x.txn_id, y.txn_id FROM txns x INNER JOIN txns y ON x.account_no = y.account_no AND x.merchant_id = y.merchant_id AND x.amount = y.amount AND x.txn_id < y.txn_id AND abs(cast(x.posted AS LONG) - cast(y.posted AS LONG)) <= 120;
-- case: dormant
SELECT a.account_no FROM accts a WHERE a.closed IS NULL AND a.account_no NOT IN (SELECT account_no FROM txns WHERE book_date >= add_months('2026-11-03', -12));
-- case: shared-phones
WITH p AS (SELECT client_id, explode(phones) phone FROM clients WHERE is_current) SELECT a.client_id, count(DISTINCT b.client_id) FROM p a JOIN p b ON a.phone = b.phone WHERE a.client_id != b.client_id GROUP BY a.client_id;
-- case: first-phone
SELECT l.loan_id, element_at(c.phones, 1) phone FROM loans l JOIN clients c ON l.client_id = c.client_id AND c.is_current = TRUE WHERE l.days_late > 30 ORDER BY l.principal DESC;
-- case: instalments
SELECT l.loan_id, add_months(l.started, n) due, l.principal / l.months FROM loans l JOIN clients c USING (client_id) LATERAL VIEW explode(sequence(1, l.months)) s AS n WHERE c.risk >= 4;
-- case: arrears
SELECT CASE WHEN days_late = 0 THEN 'current' WHEN days_late <= 30 THEN '1-30' ELSE '31+' END AS bucket, c.risk, sum(principal * rate) / sum(principal) wac FROM loans l LEFT JOIN clients c ON c.client_id = l.client_id WHERE c.is_current OR c.client_id IS NULL GROUP BY 1, 2;
-- case: client-view
WITH a AS (SELECT client_id, count(*) accounts, min(opened) since FROM accts GROUP BY client_id), l AS (SELECT client_id, sum(principal) debt FROM loans GROUP BY client_id) SELECT c.client_id, ifnull(a.accounts, 0), a.since, l.debt FROM clients c LEFT JOIN a USING (client_id) LEFT JOIN l USING (client_id) WHERE c.is_current;
-- case: savers-without-loans
SELECT DISTINCT client_id FROM accts WHERE product = 'savings' EXCEPT SELECT client_id FROM loans;
-- case: categories
SELECT a.client_id, sum(CASE WHEN m.mcc IN (5411, 5422, 5441, 5451, 5462, 5499, 5812, 5813, 5814, 5921, 5300) THEN t.amount END) food, sum(t.amount) total FROM txns t JOIN merchants m USING (merchant_id) JOIN accts a USING (account_no) GROUP BY a.client_id;
-- case: abroad
SELECT t.account_no, collect_set(m.country) seen FROM txns t JOIN merchants m ON t.merchant_id = m.merchant_id WHERE t.book_date = date_sub('2026-11-03', 1) GROUP BY t.account_no HAVING size(seen) > 2;
-- case: outliers
WITH s AS (SELECT account_no, avg(amount) mu, stddev_pop(amount) sigma FROM txns GROUP BY account_no) SELECT t.* FROM txns t JOIN s ON t.account_no = s.account_no WHERE t.book_date = '2026-11-03' AND t.amount > s.mu + 4 * s.sigma;
-- case: top-merchant
SELECT m.mcc, max_by(m.label, x.total) FROM merchants m JOIN (SELECT merchant_id, sum(amount) total FROM txns GROUP BY 1) x ON m.merchant_id = x.merchant_id GROUP BY m.mcc;
-- case: pareto
SELECT label, total, sum(total) OVER (ORDER BY total DESC) / sum(total) OVER () running FROM (SELECT m.label, sum(t.amount) total FROM txns t JOIN merchants m USING (merchant_id) GROUP BY m.label) q;
-- case: unknown-merchants
SELECT t.merchant_id, count(*) FROM txns t LEFT JOIN merchants m ON t.merchant_id = m.merchant_id WHERE m.merchant_id IS NULL AND t.merchant_id IS NOT NULL GROUP BY t.merchant_id ORDER BY 2 DESC LIMIT 100;
-- case: split-nulls
SELECT t.txn_id, m.label FROM txns t LEFT JOIN merchants m ON t.merchant_id = m.merchant_id WHERE t.merchant_id IS NOT NULL UNION ALL SELECT txn_id, NULL FROM txns WHERE merchant_id IS NULL;
-- case: hinted
SELECT /*+ BROADCAST(m, br), SHUFFLE_HASH(a) */ br.town, m.label, t.amount FROM txns t JOIN accts a ON t.account_no = a.account_no JOIN branches br ON a.branch_code = br.branch_code JOIN merchants m ON t.merchant_id = m.merchant_id;
-- case: no-broadcasts
SET spark.sql.autoBroadcastJoinThreshold = -1;
SELECT br.manager, count(*) FROM accts a JOIN branches br USING (branch_code) WHERE year(a.opened) = 2026 AND br.area = 'North' GROUP BY br.manager;
-- case: sort-code
SELECT count(*) FROM txns t JOIN branches br ON substr(t.counterparty, 5, 4) = br.branch_code;
-- case: birthdays
SELECT c.client_id, a.account_no FROM clients c JOIN accts a ON c.client_id = a.client_id WHERE month(c.born) = 11 AND day(c.born) = 3 AND floor(months_between(DATE '2026-11-03', c.born) / 12) = 18;
-- case: new-versions
SELECT n.client_id, o.risk was, n.risk now FROM clients n JOIN clients o ON n.client_id = o.client_id AND n.valid_from = o.valid_to WHERE NOT (n.risk <=> o.risk);
-- case: latest-balance
SELECT a.product, sum(b.balance) FROM accts a JOIN balances b ON a.account_no = b.account_no WHERE b.day = (SELECT max(day) FROM balances) GROUP BY a.product;
-- case: own-latest-balance
SELECT b.* FROM balances b WHERE b.day IN (SELECT max(x.day) FROM balances x WHERE x.account_no = b.account_no);
-- case: average-balance
SELECT a.account_no, (SELECT avg(b.balance) FROM balances b WHERE b.account_no = a.account_no AND b.day >= '2026-10-01') * 0.02 / 12 interest FROM accts a WHERE a.product LIKE 'sav%';
-- case: two-or-more
SELECT c.last_name FROM clients c WHERE (SELECT count(*) FROM loans l WHERE l.client_id = c.client_id) >= 2 AND NOT EXISTS (SELECT * FROM accts a WHERE a.client_id = c.client_id AND a.closed IS NULL);
-- case: both-directions
SELECT a.client_id, sum(x.amt) FROM (SELECT account_no acct, -amount amt FROM txns UNION ALL SELECT counterparty, amount FROM txns WHERE counterparty IS NOT NULL) x JOIN accts a ON x.acct = a.account_no GROUP BY a.client_id;
-- case: own-transfers
SELECT count(*) FROM txns t JOIN accts s ON t.account_no = s.account_no JOIN accts r ON t.counterparty = r.account_no WHERE s.client_id = r.client_id;
-- case: empty-branches
SELECT br.town, p.product FROM branches br CROSS JOIN (SELECT DISTINCT product FROM accts) p LEFT ANTI JOIN accts a ON a.branch_code = br.branch_code AND a.product = p.product;
-- case: statement
SELECT date_format(t.posted, 'dd/MM/yyyy') d, coalesce(m.label, initcap(trim(t.memo))) text, format_number(t.amount, 2) amt, sum(t.amount) OVER (ORDER BY t.posted, t.txn_id) bal FROM txns t LEFT JOIN merchants m ON m.merchant_id = t.merchant_id WHERE t.account_no = 'DE00123' ORDER BY t.posted;
-- case: one-client
SELECT b.day, b.balance FROM accts a, balances b WHERE a.account_no = b.account_no AND a.account_no IN ('DE00123', 'DE00456');
-- case: stress
SELECT s.shock, sum(l.principal * (l.rate + s.shock)) FROM loans l CROSS JOIN (SELECT explode(array(0.01, 0.02, 0.03)) AS shock) s GROUP BY s.shock;
-- case: annuity
SELECT l.loan_id, round(l.principal * (l.rate / 12) / (1 - power(1 + l.rate / 12, -l.months)), 2) pay, br.town FROM loans l JOIN accts a ON l.client_id = a.client_id AND a.product = 'current' JOIN branches br USING (branch_code);
-- case: vintages
SELECT concat(year(started), '-Q', quarter(started)) vintage, count_if(days_late > 90) / count(*) bad FROM loans WHERE client_id IN (SELECT client_id FROM clients WHERE postcode RLIKE '^1[0-4]') GROUP BY 1;
-- case: risk-percentile
SELECT c.risk, percentile(b.balance, 0.9) FROM balances b JOIN accts a USING (account_no) JOIN clients c USING (client_id) WHERE b.day = DATE '2026-10-31' AND c.is_current GROUP BY c.risk;
-- case: dedupe-then-join
WITH c AS (SELECT * FROM (SELECT *, row_number() OVER (PARTITION BY client_id ORDER BY valid_from DESC) AS rn FROM clients) WHERE rn = 1) SELECT c.postcode, sum(l.principal) FROM loans l JOIN c ON c.client_id = l.client_id GROUP BY c.postcode;
-- case: views
CREATE OR REPLACE TEMPORARY VIEW open_accts AS SELECT * FROM accts WHERE closed IS NULL;
CREATE OR REPLACE TEMPORARY VIEW per_branch AS SELECT branch_code, count(*) n FROM open_accts GROUP BY branch_code;
SELECT o.account_no, p.n FROM open_accts o JOIN per_branch p ON o.branch_code = p.branch_code WHERE p.n < 100;
-- case: clustered-output
SELECT t.account_no, t.posted, a.client_id FROM txns t JOIN accts a ON t.account_no = a.account_no CLUSTER BY account_no;
-- case: rate-days
SELECT count(*) FROM txns t WHERE t.book_date IN (SELECT as_of FROM fx WHERE ccy = 'USD' AND to_eur > 1);
-- case: late-postings
SELECT a.product, avg(datediff(t.book_date, t.value_date)) FROM txns t RIGHT JOIN accts a ON t.account_no = a.account_no WHERE t.book_date <> t.value_date GROUP BY a.product;
-- case: reference-match
SELECT t.txn_id, l.loan_id FROM txns t JOIN loans l ON t.memo = concat('LOAN-', lpad(l.loan_id, 8, '0')) WHERE t.channel IN ('sepa', 'standing');
-- case: case-key
SELECT count(*) FROM txns t JOIN accts a ON a.account_no = CASE WHEN t.amount < 0 THEN t.account_no ELSE t.counterparty END;
-- case: either-account
SELECT t.txn_id FROM txns t JOIN accts a ON a.account_no IN (t.account_no, t.counterparty) WHERE a.client_id = 42;
-- case: night-share
SELECT m.country, sum(int(hour(t.posted) < 5)) / count(1) night FROM txns t JOIN merchants m ON t.merchant_id = m.merchant_id GROUP BY m.country HAVING count(1) > 1000 ORDER BY night DESC;
-- case: sample-audit
SELECT t.txn_id, a.product FROM txns t JOIN accts a USING (account_no) WHERE t.book_date = '2026-11-01' ORDER BY rand(7) LIMIT 200;
-- case: metrics-long
SELECT br.area, stack(2, 'opened', x.o, 'closed', x.c) AS (metric, value) FROM (SELECT branch_code, count(opened) o, count(closed) c FROM accts GROUP BY branch_code) x JOIN branches br USING (branch_code);
-- case: gap-days
SELECT account_no, day FROM (SELECT b.account_no, b.day, datediff(b.day, lag(b.day) OVER w) gap FROM balances b JOIN accts a ON b.account_no = a.account_no WINDOW w AS (PARTITION BY b.account_no ORDER BY b.day)) WHERE gap > 1;
-- case: bigger-than-all
SELECT loan_id FROM loans WHERE principal > (SELECT max(overdraft) FROM accts) AND rate < (SELECT avg(rate) FROM loans) AND months > (SELECT avg(months) FROM loans);
-- case: nested-ctes
WITH risky AS (WITH cur AS (SELECT * FROM clients WHERE is_current) SELECT client_id FROM cur WHERE risk = 5), their AS (SELECT account_no FROM accts WHERE client_id IN (SELECT client_id FROM risky)) SELECT channel, count(*) FROM txns WHERE account_no IN (SELECT * FROM their) GROUP BY channel;
-- case: control-totals
SELECT * FROM (SELECT count(*) n, sum(amount) s FROM txns WHERE book_date = '2026-11-02') a, (SELECT count(DISTINCT account_no) m FROM balances WHERE day = '2026-11-02') b;
-- case: branch-league
SELECT br.area, br.town, sum(l.principal) lent, rank() OVER (PARTITION BY br.area ORDER BY sum(l.principal) DESC) place FROM loans l JOIN (SELECT client_id, min(branch_code) branch_code FROM accts GROUP BY client_id) h ON l.client_id = h.client_id JOIN branches br ON h.branch_code = br.branch_code WHERE l.started >= trunc(DATE '2026-11-03', 'YEAR') GROUP BY br.area, br.town;
