CREATE SCHEMA IF NOT EXISTS curated;
CREATE TABLE IF NOT EXISTS curated.trips (trip_id int, driver_id int, pickup_date date, run_id varchar);

MERGE INTO curated.trips AS t
USING (SELECT * FROM raw.trip_headers WHERE _ingested_at_utc > :last_success) AS s ON t.trip_id = s.trip_id
WHEN MATCHED THEN UPDATE SET driver_id = s.driver_id, pickup_date = s.pickup_date, run_id = :run_id
WHEN NOT MATCHED THEN INSERT VALUES (s.trip_id, s.driver_id, s.pickup_date, :run_id);
