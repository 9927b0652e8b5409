-- A small metals-trading warehouse. Running this again leaves it as it is.
CREATE SCHEMA IF NOT EXISTS "dw";

CREATE TABLE IF NOT EXISTS "dw"."DimMetal" (
    "MetalId" INT PRIMARY KEY, "Name" VARCHAR(20), "Symbol" CHAR(2), "LotMt" INT
) AS VALUES (1, 'Aluminium', 'AH', 25), (2, 'Copper', 'CA', 25), (3, 'Lead', 'PB', 25),
            (4, 'Nickel', 'NI', 6), (5, 'Tin', 'SN', 5), (6, 'Zinc', 'ZS', 25);

CREATE TABLE IF NOT EXISTS "dw"."DimCurrency" (
    "Code" CHAR(3) PRIMARY KEY, "Name" VARCHAR(30)
) AS VALUES ('USD', 'US dollar'), ('EUR', 'Euro'), ('GBP', 'Pound sterling'), ('NOK', 'Norwegian krone');

CREATE TABLE IF NOT EXISTS "dw"."DimCounterparty" (
    "CounterpartyId" INT PRIMARY KEY, "Name" VARCHAR(40), "Country" CHAR(2)
) AS SELECT x, 'Counterparty ' || x, ARRAY['NO', 'DE', 'CL', 'JP'][1 + MOD(x, 4)] FROM SYSTEM_RANGE(1, 40);

CREATE TABLE IF NOT EXISTS "dw"."FactTrade" (
    "TradeId" BIGINT PRIMARY KEY, "MetalId" INT, "CounterpartyId" INT, "Currency" CHAR(3),
    "QuantityMt" DECIMAL(18, 3), "Price" DECIMAL(18, 4), "Cancelled" BOOLEAN, "ModifiedAt" TIMESTAMP WITH TIME ZONE
) AS SELECT x, 1 + MOD(x * x + x / 7, 6), 1 + MOD(x * 7, 30), 'USD', 25 * (1 + MOD(x * 13, 20)),
            2000 + MOD(x * 7919, 800000) / 100.0, FALSE, DATEADD(MINUTE, 10 * (x - 20000), CURRENT_TIMESTAMP)
     FROM SYSTEM_RANGE(1, 20000);

CREATE TABLE IF NOT EXISTS "dw"."PriceTick" (
    "MetalId" INT, "Price" DECIMAL(18, 4), "QuotedAt" TIMESTAMP WITH TIME ZONE
) AS SELECT 1 + MOD(x, 6), 2000 + MOD(x * 104729, 800000) / 100.0, DATEADD(MINUTE, 10 * (x - 5000), CURRENT_TIMESTAMP)
     FROM SYSTEM_RANGE(1, 5000);
