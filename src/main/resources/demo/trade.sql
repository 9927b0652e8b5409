-- A few minutes at the trading desk.
UPDATE "dw"."FactTrade" SET "QuantityMt" = "QuantityMt" + 25, "ModifiedAt" = CURRENT_TIMESTAMP WHERE "TradeId" IN (1, 2);

UPDATE "dw"."FactTrade" SET "Cancelled" = TRUE, "ModifiedAt" = CURRENT_TIMESTAMP
WHERE "TradeId" = (SELECT MIN("TradeId") FROM "dw"."FactTrade" WHERE "TradeId" > 2 AND NOT "Cancelled");

INSERT INTO "dw"."FactTrade"
SELECT x + (SELECT MAX("TradeId") FROM "dw"."FactTrade"), 2, x, 'USD', 250, 9412.5, FALSE, CURRENT_TIMESTAMP
FROM SYSTEM_RANGE(1, 3);

INSERT INTO "dw"."DimCounterparty"
SELECT MAX("CounterpartyId") + 1, 'Counterparty ' || (MAX("CounterpartyId") + 1), 'NO' FROM "dw"."DimCounterparty";

DELETE FROM "dw"."DimCounterparty"
WHERE "CounterpartyId" = (SELECT MIN("CounterpartyId") FROM "dw"."DimCounterparty" WHERE "CounterpartyId" > 30);
