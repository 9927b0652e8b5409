CREATE SCHEMA IF NOT EXISTS curated;
CREATE TABLE IF NOT EXISTS curated.drivers (driver_id int, driver_name varchar, run_id varchar);

MERGE INTO curated.drivers AS t
USING (SELECT * FROM raw.drivers WHERE _ingested_at_utc > :last_success) AS s ON t.driver_id = s.driver_id
WHEN MATCHED THEN UPDATE SET driver_name = s.driver_name, run_id = :run_id
WHEN NOT MATCHED THEN INSERT VALUES (s.driver_id, s.driver_name, :run_id);
