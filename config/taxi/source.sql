-- The example's source and its control table, for H2 and PostgreSQL. It can be run any number of times.
CREATE TABLE IF NOT EXISTS drv (drv_no int PRIMARY KEY, drv_nm varchar(40), lic_no varchar(12));
CREATE TABLE IF NOT EXISTS trip_hdr (trip_no int PRIMARY KEY, drv_no int, pu_dt date, chg_ts timestamp);
CREATE TABLE IF NOT EXISTS trip_ln (trip_no int, ln_no int, chg_cd varchar(8), amt decimal(9,2), chg_ts timestamp);
CREATE TABLE IF NOT EXISTS landing_control (
    source_schema varchar(128), source_name varchar(128), destination_table_name varchar(257),
    load_type varchar(16), incremental_field varchar(128), prune_days int, enabled int,
    last_pipeline_runtime timestamp, key_columns varchar(400));

INSERT INTO drv SELECT * FROM (VALUES (1, 'Driver 1', 'L-0071'), (2, 'Driver 2', 'L-0112')) AS v
WHERE NOT EXISTS (SELECT 1 FROM drv);

INSERT INTO trip_hdr SELECT * FROM (VALUES
    (100, 1, DATE '2026-03-01', TIMESTAMP '2026-03-01 08:30:00'),
    (101, 1, DATE '2026-03-01', TIMESTAMP '2026-03-01 11:05:00'),
    (102, 2, DATE '2026-03-02', TIMESTAMP '2026-03-02 22:40:00')) AS v
WHERE NOT EXISTS (SELECT 1 FROM trip_hdr);

INSERT INTO trip_ln SELECT * FROM (VALUES
    (100, 1, 'FARE', 18.50, TIMESTAMP '2026-03-01 08:30:00'),
    (100, 2, 'TIP', 3.00, TIMESTAMP '2026-03-01 08:30:00'),
    (101, 1, 'FARE', 9.25, TIMESTAMP '2026-03-01 11:05:00'),
    (102, 1, 'FARE', 52.00, TIMESTAMP '2026-03-02 22:40:00'),
    (102, 2, 'TOLL', 6.94, TIMESTAMP '2026-03-02 22:40:00')) AS v
WHERE NOT EXISTS (SELECT 1 FROM trip_ln);

INSERT INTO landing_control (source_schema, source_name, destination_table_name, load_type, incremental_field, enabled, key_columns)
SELECT * FROM (VALUES
    ('public', 'drv', 'raw.drivers', 'full', NULL, 1, NULL),
    ('public', 'trip_hdr', 'raw.trip_headers', 'incremental', 'chg_ts', 1, NULL),
    ('public', 'trip_ln', 'raw.trip_lines', 'incremental', 'chg_ts', 1, 'trip_no, ln_no')) AS v
WHERE NOT EXISTS (SELECT 1 FROM landing_control);
