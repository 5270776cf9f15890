CREATE TABLE orders (
    id        bigint PRIMARY KEY,
    coupon_id bigint,
    total     integer NOT NULL,
    placed_at timestamptz NOT NULL
);
