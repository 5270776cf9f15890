SELECT o.placed_at::date, sum(o.total)
FROM orders o
GROUP BY 1;
