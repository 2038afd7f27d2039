"""Pure models of both systems, and the moves that generate cases from them."""
