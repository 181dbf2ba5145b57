"""Sources of cases. They only describe tables; lab.build makes them."""
