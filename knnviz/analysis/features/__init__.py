"""Which features matter: the error without each, and forward selection."""
