@path: 'shop'
@cds.query.limit: { default: 2, max: 2 }
service Shop {
  entity Orders {
    key ID    : Integer;
    name      : String(40);
    amount    : Decimal(15, 2);
    changedAt : Timestamp @cds.on.insert: $now @cds.on.update: $now;
  }
}
