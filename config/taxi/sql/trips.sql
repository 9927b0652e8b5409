SELECT t.trip_id, t.driver_id, t.pickup_date,
       coalesce(sum(l.amount), 0) AS amount,
       coalesce(sum(l.amount) FILTER (l.charge = 'TIP'), 0) AS tips
FROM raw.trip_headers AS t
LEFT JOIN raw.trip_lines AS l USING (trip_id)
GROUP BY ALL
