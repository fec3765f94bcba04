-- Queries as a data engineer writes them, on a video service with advertising. Model-written.

-- tables
CREATE TABLE plays (play_id STRING, viewer_id BIGINT, title_id INT, device STRING, started TIMESTAMP, seconds INT, bitrate FLOAT, ip STRING, experiments MAP<STRING, STRING>, ds STRING) USING parquet PARTITIONED BY (ds) TBLPROPERTIES ('totalSize' = '9 TB');
ALTER TABLE plays ADD PARTITION (ds = '2026-09-28') PARTITION (ds = '2026-09-29') PARTITION (ds = '2026-09-30');
ANALYZE TABLE plays COMPUTE STATISTICS NOSCAN;
CREATE TABLE viewers (viewer_id BIGINT, household_id BIGINT, country CHAR(2), birth_year SMALLINT, plan VARCHAR(20), signup_ts TIMESTAMP, deleted BOOLEAN) USING parquet TBLPROPERTIES ('totalSize' = '22 GB');
CREATE TABLE titles (title_id INT, series_id INT, name STRING, genres ARRAY<STRING>, runtime INT, released DATE, rating DECIMAL(3,1)) USING parquet TBLPROPERTIES ('totalSize' = '31 MB');
CREATE TABLE impressions (imp_id BIGINT, play_id STRING, campaign_id INT, viewer_id BIGINT, shown TIMESTAMP, cost_micros BIGINT) USING orc TBLPROPERTIES ('totalSize' = '700 GB');
CREATE TABLE clicks (imp_id BIGINT, clicked TIMESTAMP, url STRING) USING json TBLPROPERTIES ('totalSize' = '3 GB');
CREATE TABLE campaigns (campaign_id INT, advertiser STRING, budget DECIMAL(14,2), starts DATE, ends DATE, countries ARRAY<STRING>) USING parquet TBLPROPERTIES ('totalSize' = '2 MB');
CREATE TABLE geo (ip_from BIGINT, ip_to BIGINT, city STRING) USING csv TBLPROPERTIES ('totalSize' = '180 MB');
CREATE TABLE licences (title_id INT, country STRING, valid_from DATE, valid_to DATE, fee DOUBLE) USING parquet TBLPROPERTIES ('totalSize' = '9 MB');
-- case: watch-hours
SELECT t.name, round(sum(p.seconds) / 3600, 1) AS hours FROM plays p JOIN titles t ON t.title_id = p.title_id WHERE p.ds = '2026-09-30' GROUP BY t.name ORDER BY hours DESC LIMIT 10;
-- case: completion
SELECT t.series_id, avg(least(p.seconds / t.runtime, 1)) FROM plays p JOIN titles t USING (title_id) WHERE t.runtime > 0 AND p.ds >= '2026-09-29' GROUP BY 1;
-- case: click-rate
SELECT c.advertiser, count(k.imp_id) / count(*) ctr, sum(i.cost_micros) / 1e6 spend FROM impressions i LEFT JOIN clicks k ON i.imp_id = k.imp_id JOIN campaigns c ON c.campaign_id = i.campaign_id GROUP BY c.advertiser;
-- case: pacing
SELECT c.campaign_id, s.spend / c.budget used, datediff(c.ends, DATE '2026-09-30') left_days FROM campaigns c LEFT JOIN (SELECT campaign_id, cast(sum(cost_micros) / 1000000 AS DECIMAL(14,2)) spend FROM impressions GROUP BY campaign_id) s USING (campaign_id) WHERE DATE '2026-09-30' BETWEEN c.starts AND c.ends;
-- case: wrong-country
SELECT count(*) FROM impressions i JOIN viewers v ON i.viewer_id = v.viewer_id JOIN campaigns c ON i.campaign_id = c.campaign_id WHERE NOT array_contains(c.countries, v.country);
-- case: unlicensed
SELECT p.play_id FROM plays p JOIN viewers v USING (viewer_id) WHERE NOT EXISTS (SELECT 1 FROM licences l WHERE l.title_id = p.title_id AND l.country = v.country AND to_date(p.started) BETWEEN l.valid_from AND l.valid_to);
-- case: ip-range
SELECT g.city, count(*) FROM (SELECT cast(split(ip, '\\.')[0] AS BIGINT) * 16777216 + cast(split(ip, '\\.')[1] AS BIGINT) * 65536 n FROM plays WHERE ds = '2026-09-28') p JOIN geo g ON p.n >= g.ip_from AND p.n <= g.ip_to GROUP BY g.city;
-- case: experiment
SELECT p.experiments['autoplay'] arm, count(DISTINCT v.household_id) households, stddev_samp(p.seconds) sd FROM plays p JOIN viewers v ON p.viewer_id = v.viewer_id WHERE p.experiments['autoplay'] IS NOT NULL AND v.deleted IS NOT TRUE GROUP BY 1;
-- case: all-experiments
SELECT k, val, v.plan, avg(seconds) FROM plays p JOIN viewers v USING (viewer_id) LATERAL VIEW OUTER explode(experiments) e AS k, val GROUP BY k, val, v.plan;
-- case: genre-affinity
WITH g AS (SELECT title_id, explode(genres) genre FROM titles) SELECT viewer_id, genre, sum(seconds) s, rank() OVER (PARTITION BY viewer_id ORDER BY sum(seconds) DESC) r FROM plays JOIN g USING (title_id) GROUP BY viewer_id, genre;
-- case: also-watched
WITH w AS (SELECT DISTINCT viewer_id, title_id FROM plays WHERE seconds > 600) SELECT a.title_id, b.title_id other, count(*) n FROM w a JOIN w b ON a.viewer_id = b.viewer_id AND a.title_id <> b.title_id GROUP BY 1, 2 HAVING n >= 50;
-- case: next-day
SELECT a.ds, count(DISTINCT b.viewer_id) / count(DISTINCT a.viewer_id) kept FROM plays a LEFT JOIN plays b ON a.viewer_id = b.viewer_id AND b.ds = date_add(a.ds, 1) GROUP BY a.ds;
-- case: frequency-cap
SELECT campaign_id, count(*) FROM (SELECT campaign_id, viewer_id, to_date(shown) d FROM impressions GROUP BY 1, 2, 3 HAVING count(*) > 5) x JOIN campaigns USING (campaign_id) WHERE advertiser = 'acme' GROUP BY campaign_id;
-- case: last-touch
SELECT viewer_id, campaign_id FROM (SELECT v.viewer_id, i.campaign_id, row_number() OVER (PARTITION BY v.viewer_id ORDER BY i.shown DESC) rn FROM viewers v JOIN impressions i ON i.viewer_id = v.viewer_id AND i.shown <= v.signup_ts AND i.shown > v.signup_ts - INTERVAL 30 DAYS) t WHERE rn = 1;
-- case: utm
SELECT parse_url(k.url, 'QUERY', 'utm_source') src, count(*) FROM clicks k JOIN impressions i USING (imp_id) WHERE unix_timestamp(k.clicked) - unix_timestamp(i.shown) < 60 GROUP BY 1;
-- case: erasure
SELECT p.* FROM plays p LEFT ANTI JOIN (SELECT viewer_id FROM viewers WHERE deleted) d ON p.viewer_id = d.viewer_id WHERE p.ds = '2026-09-29';
-- case: masked
SELECT sha2(concat(cast(v.viewer_id AS STRING), 'salt'), 256) id, floor((2026 - v.birth_year) / 10) * 10 age, p.device FROM plays p JOIN viewers v ON p.viewer_id = v.viewer_id WHERE v.country = 'FR';
-- case: cube
SELECT coalesce(v.plan, 'all') plan, coalesce(p.device, 'all') device, approx_count_distinct(p.viewer_id) FROM plays p JOIN viewers v USING (viewer_id) GROUP BY v.plan, p.device WITH CUBE;
-- case: royalties
SELECT l.title_id, l.fee * s.secs / t.secs royalty FROM licences l JOIN (SELECT title_id, sum(seconds) secs FROM plays GROUP BY title_id) s ON l.title_id = s.title_id CROSS JOIN (SELECT sum(seconds) secs FROM plays) t;
-- case: overlapping-licences
SELECT a.title_id, a.country FROM licences a JOIN licences b ON a.title_id = b.title_id AND a.country = b.country AND a.valid_from < b.valid_to AND b.valid_from < a.valid_to AND a.valid_from <> b.valid_from;
-- case: shared-accounts
SELECT v.household_id FROM viewers v JOIN plays p USING (viewer_id) GROUP BY v.household_id, p.ds HAVING count(DISTINCT p.ip) > 4 AND max(p.bitrate) > 5.5;
-- case: newest-day
SELECT t.name, count(*) FROM plays p JOIN titles t USING (title_id) WHERE p.ds = (SELECT max(ds) FROM plays) GROUP BY t.name;
-- case: release-day
SELECT t.name, count(*) FROM plays p JOIN titles t ON p.title_id = t.title_id AND p.ds = date_format(t.released, 'yyyy-MM-dd') WHERE t.rating >= 8 GROUP BY t.name;
-- case: better-than-series
SELECT name FROM titles t WHERE rating > (SELECT avg(rating) FROM titles s WHERE s.series_id = t.series_id) AND title_id IN (SELECT title_id FROM licences WHERE country = 'US');
-- case: never-played
SELECT title_id FROM titles MINUS SELECT title_id FROM plays;
-- case: hot-keys
SELECT /*+ BROADCAST(h) */ p.play_id, CASE WHEN h.title_id IS NOT NULL THEN concat(p.title_id, '_', cast(rand(1) * 20 AS INT)) ELSE cast(p.title_id AS STRING) END k FROM plays p LEFT JOIN (SELECT title_id FROM plays GROUP BY title_id HAVING count(*) > 1000000) h ON p.title_id = h.title_id;
-- case: shuffle-hash
SET spark.sql.join.preferSortMergeJoin = false;
SET spark.sql.shuffle.partitions = 4000;
SELECT i.campaign_id, k.url FROM impressions i JOIN clicks k ON k.imp_id = i.imp_id;
-- case: rebalanced
SELECT /*+ REBALANCE(country) */ v.country, p.* FROM plays p INNER JOIN viewers v ON v.viewer_id = p.viewer_id WHERE p.ds LIKE '2026-09-%';
-- case: timeline
SELECT e.*, v.plan FROM (SELECT viewer_id, started ts, 'play' kind, NULL campaign_id FROM plays UNION ALL SELECT viewer_id, shown, 'ad', campaign_id FROM impressions) e JOIN viewers v ON e.viewer_id = v.viewer_id WHERE v.viewer_id = 12345 ORDER BY ts;
-- case: streaks
WITH d AS (SELECT DISTINCT viewer_id, to_date(ds) day FROM plays), g AS (SELECT *, date_sub(day, row_number() OVER (PARTITION BY viewer_id ORDER BY day)) grp FROM d) SELECT v.plan, max(n) FROM (SELECT viewer_id, grp, count(*) n FROM g GROUP BY 1, 2) s JOIN viewers v USING (viewer_id) GROUP BY v.plan;
-- case: first-title
SELECT v.viewer_id, first_value(t.name) OVER (PARTITION BY v.viewer_id ORDER BY p.started) opener FROM viewers v JOIN plays p ON v.viewer_id = p.viewer_id JOIN titles t ON p.title_id = t.title_id WHERE v.signup_ts >= '2026-09-01';
-- case: five-minutes
SELECT from_unixtime(floor(unix_timestamp(i.shown) / 300) * 300) slot, p.device, count(*) FROM impressions i JOIN plays p ON i.play_id = p.play_id GROUP BY 1, 2;
-- case: tumbling
SELECT window(i.shown, '1 hour').start h, c.advertiser, count(*) FROM impressions i JOIN campaigns c USING (campaign_id) GROUP BY window(i.shown, '1 hour'), c.advertiser;
-- case: device-columns
SELECT * FROM (SELECT t.name, p.device, p.seconds FROM plays p JOIN titles t USING (title_id)) src PIVOT (sum(seconds) AS total, count(*) AS n FOR device IN ('tv', 'phone' AS mobile));
-- case: null-safe-diff
SELECT a.title_id FROM licences a FULL JOIN licences b ON a.title_id = b.title_id AND a.country <=> b.country WHERE a.fee IS DISTINCT FROM b.fee;
-- case: genre-overlap
SELECT a.name, b.name, size(array_intersect(a.genres, b.genres)) n FROM titles a JOIN titles b ON arrays_overlap(a.genres, b.genres) AND a.title_id < b.title_id;
-- case: fuzzy-names
SELECT a.title_id, b.title_id FROM titles a JOIN titles b ON soundex(a.name) = soundex(b.name) WHERE levenshtein(lower(a.name), lower(b.name)) BETWEEN 1 AND 2;
-- case: checks
SELECT count(*) total, sum(CASE WHEN t.title_id IS NULL THEN 1 ELSE 0 END) no_title, sum(CASE WHEN v.viewer_id IS NULL THEN 1 END) no_viewer FROM plays p LEFT OUTER JOIN titles t ON p.title_id = t.title_id LEFT OUTER JOIN viewers v ON p.viewer_id = v.viewer_id WHERE p.ds = '2026-09-30';
-- case: unused-lookup
SELECT p.play_id FROM plays p LEFT JOIN (SELECT title_id, max(fee) fee FROM licences GROUP BY title_id) l ON p.title_id = l.title_id;
-- case: bracketed-joins
SELECT v.plan, count(k.imp_id) FROM viewers v LEFT JOIN (impressions i JOIN clicks k ON i.imp_id = k.imp_id) ON v.viewer_id = i.viewer_id GROUP BY v.plan;
-- case: any-exists
SELECT count(*) FROM campaigns WHERE EXISTS (SELECT 1 FROM clicks WHERE url LIKE '%promo%');
-- case: page-two
SELECT t.name, l.country FROM titles t JOIN licences l USING (title_id) ORDER BY t.released DESC, t.name LIMIT 25 OFFSET 25;
-- case: buckets-by-values
WITH bands(lo, hi, label) AS (VALUES (0, 60, 'bounce'), (60, 1200, 'partial'), (1200, 999999, 'full')) SELECT b.label, count(*) FROM plays p JOIN bands b ON p.seconds >= b.lo AND p.seconds < b.hi GROUP BY b.label;
-- case: mapping-union
WITH m AS (SELECT 'tv' device, 'big' screen UNION ALL SELECT 'phone', 'small' UNION ALL SELECT 'tablet', 'small') SELECT m.screen, sum(seconds) FROM plays LEFT JOIN m USING (device) GROUP BY m.screen;
-- case: safe-division
SELECT c.advertiser, try_divide(sum(i.cost_micros), count(k.imp_id)) cpc, try_cast(max(k.url) AS INT) FROM campaigns c JOIN impressions i USING (campaign_id) LEFT JOIN clicks k USING (imp_id) GROUP BY c.advertiser;
-- case: history-map
SELECT p.viewer_id, map_from_entries(collect_list(struct(t.name, p.seconds))) history FROM plays p JOIN titles t USING (title_id) GROUP BY p.viewer_id;
-- case: weekend
SELECT dayofweek(p.started) IN (1, 7) weekend, v.country, count(*) FROM plays p, viewers v WHERE p.viewer_id = v.viewer_id AND v.country IN ('US', 'CA') AND hour(p.started) NOT BETWEEN 2 AND 5 GROUP BY 1, 2;
-- case: range-frame
SELECT i.viewer_id, count(*) OVER (PARTITION BY i.viewer_id ORDER BY cast(i.shown AS LONG) RANGE BETWEEN 3600 PRECEDING AND CURRENT ROW) last_hour FROM impressions i LEFT SEMI JOIN campaigns c ON i.campaign_id = c.campaign_id AND c.budget > 1000;
-- case: big-spenders
SELECT advertiser FROM campaigns c GROUP BY advertiser HAVING sum(budget) > 0.1 * (SELECT sum(budget) FROM campaigns);
-- case: two-totals
SELECT (SELECT count(*) FROM clicks) / (SELECT count(*) FROM impressions) AS ctr;
-- case: lateral-alias
SELECT p.seconds / 60 AS minutes, minutes * l.fee AS owed FROM plays p JOIN licences l ON p.title_id = l.title_id WHERE l.valid_to IS NULL;
-- case: tuple-filter
SELECT p.play_id FROM plays p JOIN viewers v USING (viewer_id) WHERE (v.plan, p.device) IN (('basic', 'tv'), ('free', 'tv'));
-- case: scored
CREATE FUNCTION churn(age INT, secs BIGINT) RETURNS DOUBLE LANGUAGE PYTHON;
SELECT v.viewer_id FROM viewers v JOIN (SELECT viewer_id, sum(seconds) s FROM plays GROUP BY viewer_id) w USING (viewer_id) WHERE churn(2026 - v.birth_year, w.s) > 0.8;
-- case: month-grid
SELECT m.month, count(l.title_id) FROM (SELECT explode(sequence(DATE '2026-01-01', DATE '2026-12-01', INTERVAL 1 MONTH)) AS month) m LEFT JOIN licences l ON m.month >= l.valid_from AND m.month <= l.valid_to GROUP BY m.month;
-- case: filters-by-branch
SELECT count(*) FROM plays p JOIN titles t ON p.title_id = t.title_id WHERE (p.device = 'tv' AND t.runtime > 3600) OR (p.device = 'phone' AND t.runtime < 600);
-- case: wide-star
SET spark.sql.adaptive.enabled = false;
SELECT i.imp_id, p.device, v.plan, t.name, c.advertiser, k.clicked FROM impressions i JOIN plays p ON i.play_id = p.play_id JOIN viewers v ON p.viewer_id = v.viewer_id JOIN titles t ON p.title_id = t.title_id JOIN campaigns c ON i.campaign_id = c.campaign_id LEFT JOIN clicks k ON i.imp_id = k.imp_id WHERE p.ds = '2026-09-30' AND v.country = 'BR';
-- case: trending
WITH daily AS (SELECT title_id, ds, count(*) n FROM plays GROUP BY title_id, ds), d AS (SELECT *, n - lag(n, 1, 0) OVER (PARTITION BY title_id ORDER BY ds) gain FROM daily) SELECT t.name, d.gain FROM d JOIN titles t ON d.title_id = t.title_id WHERE d.ds = '2026-09-30' ORDER BY gain DESC NULLS LAST LIMIT 5;
-- case: yearly-ids
SELECT v.viewer_id FROM viewers v WHERE year(v.signup_ts) = 2026 AND v.viewer_id IN (SELECT viewer_id FROM plays UNION SELECT viewer_id FROM impressions);
-- case: age-in-days
SELECT t.name, cast(p.started AS DATE) - t.released age FROM plays p JOIN titles t USING (title_id) WHERE p.started < t.released + INTERVAL '1' YEAR;
-- case: correlation
SELECT t.series_id, corr(t.rating, p.seconds) r, bool_or(p.bitrate > 15) uhd, any_value(t.name) FROM titles t JOIN plays p ON t.title_id = p.title_id GROUP BY t.series_id;
