-- The source as it was after the last run.
CREATE TABLE marked (id int PRIMARY KEY, v varchar(9));
INSERT INTO marked SELECT x, CASE x WHEN 1 THEN 'v10' ELSE 'v' END FROM system_range(1, 19);
CREATE TABLE versioned (id int PRIMARY KEY, v varchar(9), at timestamp);
INSERT INTO versioned VALUES (1, 'second', '2025-02-01'), (2, 'only', '2025-01-01');
CREATE TABLE replaced (v varchar(9));
INSERT INTO replaced VALUES ('same'), ('same');
