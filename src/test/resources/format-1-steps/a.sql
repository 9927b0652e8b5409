SELECT CAST(:run_id AS varchar)
