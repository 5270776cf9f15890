ALTER TABLE orders DROP COLUMN coupon_id;
ALTER TABLE orders RENAME COLUMN total TO total_cents;
