-- ==== Storage and order ====



-- ==== Accounts ====



-- ==== Sign-in ====



-- ==== Backups ====



-- ==== Nodes ====

SELECT 1;
