SELECT t.driver_id, t.pickup_date, d.driver_name, count(*) AS trips, sum(t.amount) AS amount
FROM trips AS t
LEFT JOIN drivers AS d ON d.driver_id = t.driver_id AND d._is_current
GROUP BY ALL
