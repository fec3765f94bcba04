-- Rows of subqueries where nothing matches or a value is null.

-- file: a.csv
id,k,v
1,1,5
2,1,20
3,2,
4,,30
5,9,11
6,3,0
-- file: b.csv
k,w
1,5
1,7
2,
,30
3,4
-- tables
CREATE TABLE a (id INT, k INT, v INT) USING csv OPTIONS (path 'a.csv', header 'true');
CREATE TABLE b (k INT, w INT) USING csv OPTIONS (path 'b.csv', header 'true');
-- case: lateral-count
SELECT a.id, c FROM a, LATERAL (SELECT count(*) c FROM b WHERE b.k = a.k);
-- case: lateral-count-on-outer-test
SELECT a.id, c FROM a, LATERAL (SELECT count(*) c FROM b WHERE a.v > 10);
-- case: in-count-on-outer-test
SELECT id FROM a WHERE v IN (SELECT count(*) FROM b WHERE a.v > 10);
-- case: not-in-max-on-outer-test
SELECT id FROM a WHERE v NOT IN (SELECT max(w) FROM b WHERE a.v > 10);
-- case: not-in-max
SELECT id FROM a WHERE v NOT IN (SELECT max(w) FROM b WHERE b.k = a.k);
-- case: in-count
SELECT id FROM a WHERE v - 11 IN (SELECT count(*) FROM b WHERE b.k = a.k);
-- case: count-of-nothing
SELECT id, (SELECT count(*) FROM b WHERE b.k = a.k AND 1 = 0) n FROM a;
-- case: count-of-smaller
SELECT id, (SELECT count(*) FROM b WHERE b.w < a.v) n FROM a;
-- case: exists-between
SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND a.v + 1 BETWEEN b.w AND 10);
-- case: union-of-totals
SELECT k, sum(n) n FROM (SELECT k, count(*) n FROM a GROUP BY k UNION ALL SELECT k, count(*) FROM b GROUP BY k) GROUP BY k;
-- case: raw-string
SELECT id, r'a\b' t, size(coalesce(array(k), array())) n FROM a;
-- case: rollup
SELECT k, grouping__id g, count(*) n FROM a GROUP BY k WITH ROLLUP;
-- case: exists-between-beside-an-inequality
SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.w < a.v AND a.v + 1 BETWEEN b.k AND 10);
