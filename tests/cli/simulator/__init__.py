"""Lives through a warehouse's history from a seed, and knows the true owner of every cell and directory."""
