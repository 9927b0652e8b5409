-- The source as it was when the landing zone beside this file was written. Row 8 of half_done stopped its load.
CREATE TABLE snapshot (
    code VARCHAR(9), part INT, amount DECIMAL(38, 6), price DECIMAL(9, 2), ratio DOUBLE, made DATE, raw VARBINARY(4),
    PRIMARY KEY (code, part)
);
INSERT INTO snapshot SELECT 'ø' || x, -x, x / 8.0, x, x / 3.0, DATE '1500-03-01', X'00ff' FROM SYSTEM_RANGE(1, 4) r(x);
CREATE TABLE incremental (id BIGINT PRIMARY KEY, email VARCHAR(20), changed TIMESTAMP WITH TIME ZONE);
INSERT INTO incremental VALUES (1, 'a', '2025-01-01 00:00:00Z'), (2, 'b', '2025-02-01 00:00:00.000001Z'), (3, NULL, NULL);
CREATE TABLE append_only (line VARCHAR(9));
INSERT INTO append_only VALUES ('same'), ('same'), (NULL);
CREATE TABLE half_done (id INT PRIMARY KEY, n BIGINT);
INSERT INTO half_done SELECT x, CASE x WHEN 8 THEN 3000000000 ELSE x END FROM SYSTEM_RANGE(1, 9) r(x);
