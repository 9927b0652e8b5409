CREATE OR REPLACE TABLE curated.takings AS
SELECT d.driver_name, t.pickup_date, count(DISTINCT t.trip_id) AS trips, sum(c.amount) AS amount
FROM curated.trips AS t
JOIN curated.drivers AS d ON d.driver_id = t.driver_id
JOIN curated.charges AS c ON c.trip_id = t.trip_id
GROUP BY d.driver_name, t.pickup_date;
