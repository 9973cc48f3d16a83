-- A page of a board is read in this order, so that tied scores need no sorting.
CREATE INDEX entries_by_rank ON entries (board, score DESC, mean DESC, model);
DROP INDEX entries_by_score;
