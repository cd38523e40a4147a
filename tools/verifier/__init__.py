"""The sources of `clients/verifier.html`, other than the checker that it shares with the table."""
