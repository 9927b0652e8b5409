CREATE SCHEMA IF NOT EXISTS curated;
CREATE TABLE IF NOT EXISTS curated.charges (trip_id int, line_number int, charge varchar, amount decimal(9,2), run_id varchar);

MERGE INTO curated.charges AS t
USING (SELECT * FROM raw.trip_lines WHERE _ingested_at_utc > :last_success) AS s
ON t.trip_id = s.trip_id AND t.line_number = s.line_number
WHEN MATCHED THEN UPDATE SET charge = s.charge, amount = s.amount, run_id = :run_id
WHEN NOT MATCHED THEN INSERT VALUES (s.trip_id, s.line_number, s.charge, s.amount, :run_id);
