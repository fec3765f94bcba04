-- Queries as a data engineer writes them, on a parcel network. Model-written.

-- tables
CREATE TABLE parcels (parcel_id BIGINT, tracking STRING, sender_id INT, origin_hub INT, dest_hub INT, weight_kg DECIMAL(7,3), declared DOUBLE, service STRING, booked_at TIMESTAMP, promised DATE, address STRUCT<zip: STRING, city: STRING>, items ARRAY<STRUCT<sku: STRING, qty: INT>>) USING parquet TBLPROPERTIES ('totalSize' = '420 GB');
CREATE TABLE scans (parcel_id BIGINT, hub_id INT, code STRING, scanned_at TIMESTAMP, driver_id INT, meta STRING, year INT, month INT) USING parquet PARTITIONED BY (year, month) TBLPROPERTIES ('totalSize' = '5 TB');
ALTER TABLE scans ADD PARTITION (year = 2025, month = 12) PARTITION (year = 2026, month = 1) PARTITION (year = 2026, month = 2);
CREATE TABLE hubs (hub_id INT, name STRING, region STRING, lat DOUBLE, lon DOUBLE, parent_id INT, tz STRING) USING json TBLPROPERTIES ('totalSize' = '350 KB');
CREATE TABLE senders (sender_id INT, company STRING, segment STRING, joined DATE, credit_limit DECIMAL(10,2), active BOOLEAN) USING parquet TBLPROPERTIES ('totalSize' = '48 MB');
CREATE TABLE drivers (driver_id INT, hub_id INT, full_name STRING, hired DATE, left_on DATE) USING orc TBLPROPERTIES ('totalSize' = '12 MB');
CREATE TABLE tariffs (service STRING, min_kg DECIMAL(7,3), max_kg DECIMAL(7,3), price DECIMAL(8,2)) USING csv TBLPROPERTIES ('totalSize' = '20 KB');
CREATE TABLE claims (claim_id BIGINT, tracking STRING, parcel_id BIGINT, reason STRING, paid DECIMAL(10,2), filed DATE) USING parquet CLUSTERED BY (parcel_id) INTO 32 BUCKETS TBLPROPERTIES ('totalSize' = '2 GB');
CREATE TABLE periods (year INT, month INT, label STRING, closed BOOLEAN) USING parquet TBLPROPERTIES ('totalSize' = '8 KB');
-- case: lanes
SELECT o.name origin, d.name dest, count(*) parcels, sum(p.weight_kg) kg FROM parcels p JOIN hubs o ON p.origin_hub = o.hub_id JOIN hubs d ON p.dest_hub = d.hub_id WHERE o.region <> d.region GROUP BY o.name, d.name ORDER BY parcels DESC LIMIT 50;
-- case: late
WITH delivered AS (SELECT parcel_id, max(scanned_at) at FROM scans WHERE code = 'DLV' AND year = 2026 GROUP BY parcel_id) SELECT p.service, avg(CASE WHEN to_date(d.at) > p.promised THEN 1.0 ELSE 0.0 END) late FROM parcels p INNER JOIN delivered d ON d.parcel_id = p.parcel_id GROUP BY p.service;
-- case: rating
SELECT p.parcel_id, t.price FROM parcels p LEFT JOIN tariffs t ON p.service = t.service AND p.weight_kg >= t.min_kg AND p.weight_kg < t.max_kg;
-- case: open-periods
SELECT s.hub_id, count(*) FROM scans s JOIN periods p ON s.year = p.year AND s.month = p.month WHERE NOT p.closed AND p.label LIKE 'FY26%' GROUP BY s.hub_id;
-- case: computed-partition
SELECT h.region, count(*) FROM scans s JOIN hubs h USING (hub_id) WHERE s.year * 100 + s.month >= 202601 GROUP BY h.region;
-- case: hierarchy
SELECT h.name, coalesce(g.name, p.name, h.name) top FROM hubs h LEFT JOIN hubs p ON h.parent_id = p.hub_id LEFT JOIN hubs g ON p.parent_id = g.hub_id;
-- case: nearest-hub
SELECT * FROM (SELECT a.hub_id, b.hub_id other, row_number() OVER (PARTITION BY a.hub_id ORDER BY pow(a.lat - b.lat, 2) + pow(a.lon - b.lon, 2)) n FROM hubs a, hubs b WHERE a.hub_id != b.hub_id) WHERE n = 1;
-- case: skus
SELECT i.sku, s.segment, sum(i.qty) FROM parcels p JOIN senders s ON p.sender_id = s.sender_id LATERAL VIEW explode(p.items) x AS i GROUP BY i.sku, s.segment;
-- case: sku-list
SELECT c.reason, p.items.sku FROM parcels p JOIN claims c USING (parcel_id);
-- case: zip-prefix
SELECT substring(p.address.zip, 1, 2) area, count(c.claim_id) / count(*) rate FROM parcels p LEFT JOIN claims c ON p.parcel_id = c.parcel_id GROUP BY substring(p.address.zip, 1, 2);
-- case: dwell
SELECT h.name, avg(cast(next_at AS BIGINT) - cast(scanned_at AS BIGINT)) / 3600 hours FROM (SELECT *, lead(scanned_at) OVER (PARTITION BY parcel_id ORDER BY scanned_at) next_at FROM scans WHERE year = 2026 AND month = 1) s JOIN hubs h ON h.hub_id = s.hub_id WHERE next_at IS NOT NULL GROUP BY h.name;
-- case: local-hour
SELECT hour(from_utc_timestamp(s.scanned_at, h.tz)) h, count(*) FROM scans s JOIN hubs h ON s.hub_id = h.hub_id GROUP BY 1;
-- case: stuck
SELECT p.tracking FROM parcels p LEFT ANTI JOIN scans s ON s.parcel_id = p.parcel_id AND s.code IN ('DLV', 'RET') WHERE p.booked_at < TIMESTAMP '2026-02-01 00:00:00' - INTERVAL '14' DAY;
-- case: both-codes
SELECT parcel_id FROM scans WHERE code = 'DMG' INTERSECT SELECT parcel_id FROM claims WHERE paid > 0;
-- case: nested-exists
SELECT company FROM senders s WHERE EXISTS (SELECT 1 FROM parcels p WHERE p.sender_id = s.sender_id AND EXISTS (SELECT 1 FROM claims c WHERE c.parcel_id = p.parcel_id));
-- case: in-with-join
SELECT * FROM drivers WHERE driver_id IN (SELECT s.driver_id FROM scans s JOIN claims c ON s.parcel_id = c.parcel_id WHERE c.reason = 'lost') AND left_on IS NULL;
-- case: case-exists
SELECT p.parcel_id, CASE WHEN EXISTS (SELECT 1 FROM claims c WHERE c.parcel_id = p.parcel_id) THEN 'claimed' ELSE 'ok' END state FROM parcels p;
-- case: over-limit
SELECT s.company, sum(t.price) due FROM senders s JOIN parcels p ON s.sender_id = p.sender_id JOIN tariffs t ON t.service = p.service AND p.weight_kg BETWEEN t.min_kg AND t.max_kg GROUP BY s.company, s.credit_limit HAVING sum(t.price) > s.credit_limit;
-- case: last-scan
SELECT s.* FROM scans s WHERE s.scanned_at = (SELECT max(scanned_at) FROM scans x WHERE x.parcel_id = s.parcel_id) AND s.year = 2026;
-- case: last-scan-join
SELECT s.parcel_id, s.code FROM scans s JOIN (SELECT parcel_id, max(scanned_at) m FROM scans GROUP BY parcel_id) l ON s.parcel_id = l.parcel_id AND s.scanned_at = l.m;
-- case: struct-max
SELECT p.tracking, l.last.code FROM parcels p JOIN (SELECT parcel_id, max(struct(scanned_at, code)) last FROM scans GROUP BY parcel_id) l USING (parcel_id);
-- case: route
SELECT s.parcel_id, array_join(transform(array_sort(collect_list(struct(s.scanned_at, h.name))), x -> x.name), ' > ') route FROM scans s JOIN hubs h USING (hub_id) GROUP BY s.parcel_id;
-- case: headcount
SELECT p.label, count(d.driver_id) FROM periods p LEFT JOIN drivers d ON d.hired <= make_date(p.year, p.month, 1) AND (d.left_on IS NULL OR d.left_on > make_date(p.year, p.month, 1)) GROUP BY p.label;
-- case: grouping-sets
SELECT h.region, p.service, count(*), grouping(p.service) FROM parcels p JOIN hubs h ON p.origin_hub = h.hub_id GROUP BY GROUPING SETS ((h.region, p.service), (h.region), ());
-- case: distinct-counts
SELECT h.region, count(DISTINCT s.parcel_id) parcels, count(DISTINCT s.driver_id) drivers, count(*) scans FROM scans s JOIN hubs h USING (hub_id) WHERE month = 2 GROUP BY h.region;
-- case: conditional-distinct
SELECT s.segment, count(DISTINCT CASE WHEN c.paid > 100 THEN p.parcel_id END) big FROM senders s JOIN parcels p USING (sender_id) LEFT JOIN claims c USING (parcel_id) GROUP BY s.segment;
-- case: dirty-key
SELECT c.claim_id, p.parcel_id FROM claims c LEFT JOIN parcels p ON upper(regexp_replace(c.tracking, '[^A-Za-z0-9]', '')) = p.tracking WHERE c.parcel_id IS NULL;
-- case: two-keys-union
SELECT c.claim_id, p.service FROM claims c JOIN parcels p ON c.parcel_id = p.parcel_id UNION SELECT c.claim_id, p.service FROM claims c JOIN parcels p ON c.tracking = p.tracking;
-- case: null-key-spread
SELECT s.code, d.full_name FROM scans s LEFT JOIN drivers d ON coalesce(s.driver_id, -1) = d.driver_id WHERE s.year = 2025;
-- case: change-hash
SELECT n.sender_id FROM senders n LEFT JOIN senders o ON n.sender_id = o.sender_id WHERE o.sender_id IS NULL OR md5(concat_ws('||', n.company, n.segment)) <> md5(concat_ws('||', o.company, o.segment));
-- case: percent-of-region
SELECT h.region, h.name, count(*) * 100.0 / sum(count(*)) OVER (PARTITION BY h.region) pct FROM parcels p JOIN hubs h ON p.dest_hub = h.hub_id GROUP BY h.region, h.name;
-- case: deciles
WITH v AS (SELECT sender_id, sum(declared) total FROM parcels GROUP BY sender_id), d AS (SELECT *, ntile(10) OVER (ORDER BY total DESC) decile FROM v) SELECT decile, segment, count(*) FROM d JOIN senders USING (sender_id) GROUP BY decile, segment;
-- case: moving-average
SELECT region, day, avg(n) OVER (PARTITION BY region ORDER BY day ROWS BETWEEN 6 PRECEDING AND CURRENT ROW) FROM (SELECT h.region, date(p.booked_at) day, count(1) n FROM parcels p JOIN hubs h ON h.hub_id = p.origin_hub GROUP BY 1, 2) t;
-- case: day-sequence
SELECT d.day, count(p.parcel_id) FROM (SELECT explode(sequence(to_date('2026-01-01'), to_date('2026-01-31'), INTERVAL 1 DAY)) day) d LEFT JOIN parcels p ON p.promised = d.day GROUP BY d.day;
-- case: json-tuple
SELECT j.device, count(*) FROM scans s JOIN drivers d USING (driver_id) LATERAL VIEW json_tuple(s.meta, 'device', 'battery') j AS device, battery GROUP BY j.device;
-- case: where-one-equals-one
SELECT p.tracking, s.company FROM parcels p LEFT JOIN senders s ON p.sender_id = s.sender_id WHERE 1 = 1 AND s.active AND ('all' = 'all' OR s.segment = 'all') LIMIT 100;
-- case: on-true
SELECT p.parcel_id, p.declared / t.top FROM parcels p LEFT JOIN (SELECT max(declared) top FROM parcels) t ON TRUE;
-- case: right-join
SELECT h.name, count(d.driver_id) FROM drivers d RIGHT OUTER JOIN hubs h ON d.hub_id = h.hub_id AND d.left_on IS NULL GROUP BY h.name HAVING count(d.driver_id) = 0;
-- case: merge-hint
SELECT /*+ MERGE(s), COALESCE(10) */ p.parcel_id, s.company FROM parcels p JOIN senders s ON p.sender_id = s.sender_id;
-- case: raised-threshold
SET spark.sql.autoBroadcastJoinThreshold = 104857600;
SET spark.sql.shuffle.partitions = 800;
SELECT s.*, p.tracking FROM parcels p JOIN senders s USING (sender_id) DISTRIBUTE BY sender_id SORT BY tracking;
-- case: row-counts
SELECT 'parcels' t, count(*) n FROM parcels UNION ALL SELECT 'orphans', count(*) FROM claims c LEFT ANTI JOIN parcels p USING (parcel_id) UNION ALL SELECT 'claims', count(*) FROM claims;
-- case: top-senders
WITH top AS (SELECT sender_id FROM parcels GROUP BY sender_id ORDER BY count(*) DESC LIMIT 100) SELECT p.service, count(*) FROM parcels p WHERE p.sender_id IN (SELECT sender_id FROM top) GROUP BY 1;
-- case: year-on-year
WITH y AS (SELECT hub_id, year, count(*) n FROM scans GROUP BY hub_id, year) SELECT a.hub_id, round(100 * (a.n - b.n) / b.n, 1) growth FROM y a JOIN y b ON a.hub_id = b.hub_id WHERE a.year = 2026 AND b.year = 2025;
-- case: time-to-claim
SELECT floor(datediff(c.filed, p.booked_at) / 7) weeks, count(*) FROM claims c JOIN parcels p ON c.parcel_id = p.parcel_id WHERE datediff(c.filed, p.booked_at) BETWEEN 0 AND 90 GROUP BY 1 ORDER BY 1;
-- case: timestamp-diff
SELECT p.parcel_id, timestampdiff(HOUR, p.booked_at, s.scanned_at) hours FROM parcels p JOIN scans s ON p.parcel_id = s.parcel_id AND s.code = 'PKP';
-- case: week-start
SELECT date_sub(next_day(p.promised, 'MON'), 7) wk, s.segment, count(*) FROM parcels p JOIN senders s USING (sender_id) WHERE extract(YEAR FROM p.promised) = 2026 GROUP BY ALL;
-- case: lateral-latest
SELECT s.company, x.n FROM senders s, LATERAL (SELECT count(*) n FROM parcels p WHERE p.sender_id = s.sender_id) x;
-- case: fill-forward
SELECT s.parcel_id, last(d.full_name, true) OVER (PARTITION BY s.parcel_id ORDER BY s.scanned_at) driver FROM scans s LEFT JOIN drivers d ON s.driver_id = d.driver_id;
-- case: export
SELECT to_json(named_struct('id', p.parcel_id, 'to', h.name)) body FROM parcels p JOIN hubs h ON p.dest_hub = h.hub_id;
-- case: three-way-full
SELECT * FROM (SELECT origin_hub hub_id, count(*) sent FROM parcels GROUP BY 1) a FULL JOIN (SELECT dest_hub hub_id, count(*) received FROM parcels GROUP BY 1) b USING (hub_id) FULL JOIN (SELECT hub_id, count(*) staff FROM drivers GROUP BY 1) c USING (hub_id);
-- case: sampled
SELECT p.tracking, c.reason FROM parcels p JOIN claims c USING (parcel_id) WHERE abs(hash(p.parcel_id)) % 100 = 0;
-- case: not-in-filtered
SELECT hub_id FROM hubs WHERE hub_id NOT IN (SELECT DISTINCT hub_id FROM scans WHERE hub_id IS NOT NULL AND year = 2026);
-- case: earlier-claims
SELECT c.claim_id, (SELECT count(*) FROM claims e WHERE e.parcel_id = c.parcel_id AND e.filed < c.filed) earlier FROM claims c;
-- case: like-any
SELECT s.company FROM senders s JOIN parcels p USING (sender_id) WHERE s.company LIKE ANY ('%GmbH', '%AG') AND p.service ILIKE 'express%';
-- case: id-as-text
SELECT count(*) FROM scans s JOIN parcels p ON cast(s.parcel_id AS STRING) = lpad(p.tracking, 12, '0') WHERE s.month IN (1, 2);
-- case: bands
SELECT CASE WHEN p.weight_kg < 1 THEN 'S' WHEN p.weight_kg < 10 THEN 'M' ELSE 'L' END band, sum(c.paid) FILTER (WHERE c.reason = 'damage') damage, median(c.paid) FROM parcels p JOIN claims c USING (parcel_id) GROUP BY band;
-- case: quartiles
SELECT h.region, percentile_approx(p.weight_kg, array(0.25, 0.5, 0.75)) q FROM parcels p JOIN hubs h ON p.origin_hub = h.hub_id GROUP BY h.region;
-- case: no-aqe-reuse
SET spark.sql.adaptive.enabled = false;
WITH n AS (SELECT sender_id, count(*) c FROM parcels GROUP BY sender_id) SELECT s.company FROM n JOIN senders s USING (sender_id) WHERE c > (SELECT avg(c) FROM n);
-- case: tenure
SELECT d.full_name, h.name || ' (' || h.region || ')' hub, cast(months_between(nvl(d.left_on, DATE '2026-03-01'), d.hired) / 12 AS DECIMAL(4,1)) years FROM drivers d NATURAL JOIN hubs h ORDER BY years DESC;
-- case: any-item
SELECT s.company FROM parcels p JOIN senders s USING (sender_id) WHERE size(p.items) > 3 AND p.items[0].qty > 1 AND p.address.city IS NOT NULL;
